/** Presets that place a key where another system would. */
@NullMarked
package dev.hashrange.compat;

import org.jspecify.annotations.NullMarked;
