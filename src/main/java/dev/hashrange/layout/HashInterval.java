package dev.hashrange.layout;

import java.util.HexFormat;

/**
 * Consecutive hashes, read as unsigned numbers. Immutable and thread-safe.
 *
 * @param start the lowest hash
 * @param end one more than the highest hash
 */
public record HashInterval(long start, long end) {
    /** The number of 32-bit hashes. */
    static final long SPACE = 1L << 32;

    /**
     * Creates an interval.
     *
     * @param start the lowest hash
     * @param end one more than the highest hash
     * @throws IllegalArgumentException unless {@code 0 <= start < end <= 2^32}
     */
    public HashInterval {
        if (start < 0 || start >= end || end > SPACE) {
            throw new IllegalArgumentException(
                    "an interval needs 0 <= start < end <= 2^32, but start was " + start + " and end was " + end);
        }
    }

    /**
     * Counts the hashes.
     *
     * @return {@code end - start}
     */
    public long size() {
        return end - start;
    }

    /**
     * Tells whether a hash is inside.
     *
     * @param hash a hash, which is read as unsigned
     * @return whether it is at least {@code start} and below {@code end}
     */
    public boolean contains(int hash) {
        long unsigned = Integer.toUnsignedLong(hash);
        return start <= unsigned && unsigned < end;
    }

    /**
     * Prints the bounds as stored text does.
     *
     * @return hex bounds, such as {@code 80000000-100000000}
     */
    @Override
    public String toString() {
        return appendTo(new StringBuilder(), start, end).toString();
    }

    static StringBuilder appendTo(StringBuilder text, long start, long end) {
        text.append(HexFormat.of().toHexDigits((int) start)).append(end == SPACE ? "-1" : "-");
        return text.append(HexFormat.of().toHexDigits((int) end));
    }
}
