package dev.hashrange.layout;

/**
 * Finds the owner of a hash from its top bits.
 *
 * <p>The space is cut into equal buckets, many more than there are intervals. A bucket inside one interval holds the
 * owner, so most lookups are one load. However skewed the table, each boundary spoils only one bucket; that one holds
 * the complement of its first segment, from which a search starts.
 */
final class HashIndex {
    /** 64 buckets an interval send under 2% of hashes to the search. */
    private static final int SPARE_BITS = 6;

    /** Past this size, cache misses cost more than the searches that a larger index saves. */
    private static final int CACHED_BITS = 18;

    private static final int MAX_BITS = 22;

    private final Segments segments;
    private final int[] buckets;
    private final int shift;

    HashIndex(Segments segments) {
        int needed = Integer.SIZE - Integer.numberOfLeadingZeros(segments.size() - 1);
        int bits = Math.min(Math.max(Math.min(needed + SPARE_BITS, CACHED_BITS), needed), MAX_BITS);
        this.segments = segments;
        this.buckets = new int[1 << bits];
        this.shift = Integer.SIZE - bits;
        int segment = 0;
        for (int bucket = 0; bucket < buckets.length; bucket++) {
            while (segments.end(segment) <= (long) bucket << shift) {
                segment++;
            }
            buckets[bucket] = segments.end(segment) >= (bucket + 1L) << shift ? segments.owner(segment) : ~segment;
        }
    }

    int ownerOf(int hash) {
        int entry = buckets[hash >>> shift];
        return entry >= 0 ? entry : segments.owner(segments.find(Integer.toUnsignedLong(hash), ~entry));
    }
}
