/** What the other packages share. Not exported, and not part of the API. */
@NullMarked
package dev.hashrange.internal;

import org.jspecify.annotations.NullMarked;
