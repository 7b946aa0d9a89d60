/** What layouts share with the packages built on them. Not exported, and not part of the API. */
@NullMarked
package dev.hashrange.layout.internal;

import org.jspecify.annotations.NullMarked;
