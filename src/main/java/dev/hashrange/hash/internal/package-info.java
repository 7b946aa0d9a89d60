/** How the other packages call a hash function. Not exported, and not part of the API. */
@NullMarked
package dev.hashrange.hash.internal;

import org.jspecify.annotations.NullMarked;
