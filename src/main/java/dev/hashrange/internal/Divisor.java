package dev.hashrange.internal;

import java.io.Serializable;

/**
 * Division by a fixed positive int, done by multiplying with {@code ceil(2^64 / value)} modulo 2^64. The method is
 * from Lemire, Kaser and Kurz, "Faster Remainder by Direct Computation".
 */
public record Divisor(int value, long reciprocal) implements Serializable {
    /** Prepares division by a positive value. */
    public static Divisor of(int value) {

        return new Divisor(value, Long.divideUnsigned(-1L, value) + 1);
    }

    /** Returns the remainder of a number read as unsigned. */
    public int remainder(int unsigned) {
        long fraction = reciprocal * Integer.toUnsignedLong(unsigned);
        return (int) ((((fraction >>> 32) + 1) * value) >>> 32);
    }

    /** Returns {@code ceil(part * 2^32 / value)}, for {@code part < value <= 2^15}. */
    public int fractionRoundedUp(int part) {
        // The product overshoots by less than 2^15, and a true fraction is at least 2^17.
        return (int) ((part * reciprocal + (1L << 32) - (1L << 16)) >>> 32);
    }
}
