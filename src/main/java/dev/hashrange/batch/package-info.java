/** Many keys at once: grouping a batch by partition, and checking how evenly a sample spreads. */
@NullMarked
package dev.hashrange.batch;

import org.jspecify.annotations.NullMarked;
