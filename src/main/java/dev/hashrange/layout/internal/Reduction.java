package dev.hashrange.layout.internal;

import dev.hashrange.internal.Divisor;
import dev.hashrange.layout.Scheme;

/** The schemes without division, for a count that has been checked and is used many times. */
public final class Reduction {
    private Reduction() {}

    /** Returns the hash-range partition. */
    public static int range(int hash, int partitions) {
        return (int) ((Integer.toUnsignedLong(hash) * partitions) >>> 32);
    }

    /** Gives the answer of {@link Scheme#partition}. */
    public static int apply(Scheme scheme, Divisor partitions, int hash) {
        if (scheme == Scheme.HASH_RANGE) {
            return range(hash, partitions.value());
        }
        if (scheme == Scheme.HASH_MODULUS) {
            return partitions.remainder(hash);
        }
        if (scheme == Scheme.MASKED_MODULUS) {
            return partitions.remainder(hash & Integer.MAX_VALUE);
        }
        if (scheme == Scheme.FLOOR_MODULUS) {
            int sign = hash >> 31; // for a negative hash, floorMod is n - 1 - (~hash % n)
            return (partitions.remainder(hash ^ sign) ^ sign) + (partitions.value() & sign);
        }
        return partitions.remainder(Math.abs(hash)); // the lowest int stays as it is, which is 2^31 read as unsigned
    }

    /** Places the first {@code count} hashes. */
    public static void applyAll(Scheme scheme, int partitions, int[] hashes, int count, int[] out) {
        if (scheme == Scheme.HASH_RANGE) {
            for (int i = 0; i < count; i++) {
                out[i] = range(hashes[i], partitions);
            }
        } else {
            Divisor divisor = Divisor.of(partitions);
            for (int i = 0; i < count; i++) {
                out[i] = apply(scheme, divisor, hashes[i]);
            }
        }
    }
}
