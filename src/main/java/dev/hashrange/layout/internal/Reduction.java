package dev.hashrange.layout.internal;

import dev.hashrange.internal.Reciprocal;
import dev.hashrange.layout.Scheme;

/** The arithmetic of the schemes, for a count that has been checked. */
public final class Reduction {
    private Reduction() {}

    /** Returns the hash-range partition. */
    public static int range(int hash, int partitions) {
        return (int) ((Integer.toUnsignedLong(hash) * partitions) >>> 32);
    }

    /** Places one hash. Comparisons, unlike a switch or a method per scheme, cost nothing once the JIT knows the scheme. */
    public static int apply(Scheme scheme, int hash, int partitions) {
        if (scheme == Scheme.HASH_RANGE) {
            return range(hash, partitions);
        }
        if (scheme == Scheme.HASH_MODULUS) {
            return Reciprocal.remainder(hash, partitions);
        }
        if (scheme == Scheme.MASKED_MODULUS) {
            return Reciprocal.remainder(hash & Integer.MAX_VALUE, partitions);
        }
        if (scheme == Scheme.FLOOR_MODULUS) {
            int sign = hash >> 31; // for a negative hash, floorMod is n - 1 - (~hash % n)
            return (Reciprocal.remainder(hash ^ sign, partitions) ^ sign) + (partitions & sign);
        }
        return Reciprocal.remainder(Math.abs(hash), partitions); // the lowest int stays, and is 2^31 read as unsigned
    }

    /** Places the first {@code count} hashes. */
    public static void applyAll(Scheme scheme, int partitions, int[] hashes, int count, int[] out) {
        if (scheme == Scheme.HASH_RANGE) { // a loop of its own, which the JIT can vectorize
            for (int i = 0; i < count; i++) {
                out[i] = range(hashes[i], partitions);
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = apply(scheme, hashes[i], partitions);
            }
        }
    }
}
