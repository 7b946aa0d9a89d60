package dev.hashrange.internal;

/**
 * Exact division through a floating-point reciprocal. The reciprocal does not depend on the key, so the JIT lifts it out
 * of a loop and a processor computes it while the key is hashed; an integer division allows neither.
 */
public final class Reciprocal {
    private Reciprocal() {}

    /**
     * Returns {@code dividend / divisor}, for {@code 0 <= dividend < 2^48} and a positive divisor. Adding a half puts
     * the true quotient at least 2^-49 of itself away from any integer, and the two roundings err by under 2^-51 of it.
     */
    public static long quotient(long dividend, int divisor) {
        return (long) ((dividend + 0.5) * (1.0 / divisor));
    }

    /** Returns the remainder of a dividend read as unsigned. */
    public static int remainder(int dividend, int divisor) {
        return dividend - (int) quotient(Integer.toUnsignedLong(dividend), divisor) * divisor;
    }
}
