/** Plans: which partitions of one layout feed which of another. */
@NullMarked
package dev.hashrange.plan;

import org.jspecify.annotations.NullMarked;
