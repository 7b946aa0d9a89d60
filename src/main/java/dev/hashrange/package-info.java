/** Partitioners: from a key and a partition count to a partition. */
@NullMarked
package dev.hashrange;

import org.jspecify.annotations.NullMarked;
