package dev.hashrange.internal;

import java.util.Locale;

/** Prints shares for people. */
public final class Percent {
    private Percent() {}

    /** Returns a fraction as a percentage with one decimal, which reads 0 or 100 only if it is exactly that. */
    public static String of(double fraction) {
        if (fraction > 0 && fraction < 0.0005) {
            return "<0.1%";
        }
        return fraction < 1 && fraction >= 0.9995 ? ">99.9%" : String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
    }
}
