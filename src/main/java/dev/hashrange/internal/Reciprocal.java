package dev.hashrange.internal;

/**
 * Exact division by multiplying with a reciprocal. The reciprocal does not depend on the key, so the JIT lifts it out
 * of a loop and a processor computes it while the key is hashed; an integer division allows neither.
 *
 * <p>With a half added to the dividend, the true quotient is at least {@code 0.5 / divisor} from any integer. The
 * reciprocal is {@code (2^63 + e) / divisor}, so the floor is right while {@code |dividend + 0.5| * |e| < 2^62}.
 * Rounding leaves {@code |e| <= divisor / 2 + 2^11}. That passes 2^30 only for divisors within 2^12 of 2^31, whose
 * reciprocals are so nearly whole that {@code |e| <= 2^26}.
 */
public final class Reciprocal {
    private Reciprocal() {}

    /** Takes a dividend of up to 32 bits and any positive divisor, or up to 47 bits and a divisor of up to 2^15. */
    public static long floorDiv(long dividend, int divisor) {
        return Math.multiplyHigh(2 * dividend + 1, (long) (0x1p63 / divisor + 0.5));
    }

    /** Takes what {@link #floorDiv} does. */
    public static int floorMod(long dividend, int divisor) {
        return (int) dividend - (int) floorDiv(dividend, divisor) * divisor;
    }
}
