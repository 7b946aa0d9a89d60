/** Hash functions: from a key to 32 bits. */
@NullMarked
package dev.hashrange.hash;

import org.jspecify.annotations.NullMarked;
