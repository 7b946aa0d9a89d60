/** Schemes and layouts: from a hash to a partition, and the text that stores a layout. */
@NullMarked
package dev.hashrange.layout;

import org.jspecify.annotations.NullMarked;
