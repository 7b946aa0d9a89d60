package dev.hashrange.layout;

import dev.hashrange.hash.HashFunction;
import dev.hashrange.internal.Checks;
import dev.hashrange.internal.Formula;
import dev.hashrange.internal.Names;
import dev.hashrange.internal.Progression;
import java.util.List;
import java.util.Objects;

/**
 * A scheme at a fixed count, over hashes of the given width.
 *
 * @param scheme how hashes are placed
 * @param partitions the count
 * @param hashFunction how keys are hashed
 * @param bits 32, or fewer in a narrow layout
 */
record SchemeLayout(
        Scheme scheme, @Override int partitions, @Override HashFunction hashFunction, int bits)
        implements Layout, Formula {
    SchemeLayout {
        Checks.partitions(partitions);
        Objects.requireNonNull(hashFunction, "the hash function is null");
    }

    @Override
    public int partitionOfHash(int hash) {
        return scheme.partition(bits == Integer.SIZE ? hash : widen(hash), partitions);
    }

    /** Returns the 32-bit hash that the scheme places as it does this narrow one. */
    private int widen(int hash) {
        Checks.inRange("a hash of this narrow layout", hash, 0, (int) (space() - 1));
        int spare = Integer.SIZE - bits;
        return switch (scheme) {
            case HASH_RANGE -> hash << spare;
            case HASH_MODULUS -> hash;
            case MASKED_MODULUS -> hash & (int) (space() / 2 - 1);
            case FLOOR_MODULUS, ABS_MODULUS -> (hash << spare) >> spare;
        };
    }

    @Override
    public long hashCount(int partition) {
        long total = 0;
        for (Progression hashes : hashesOf(Checks.id("partition", partition, partitions))) {
            total += hashes.count();
        }
        return total;
    }

    @Override
    public long space() {
        return 1L << bits;
    }

    @Override
    public int step() {
        return scheme == Scheme.HASH_RANGE ? 1 : partitions;
    }

    @Override
    public List<Progression> hashesOf(int partition) {
        int step = step();
        if (step == 1) {
            return nonEmpty(Progression.upTo(start(partition), 1, start(partition + 1)));
        }
        // The moduli agree below the sign bit. Above it, ids go on from wherever the first negative hash lands.
        long half = space() / 2;
        int firstNegative = partitionOfHash((int) half);
        int distance = descendsWhenNegative() ? firstNegative - partition : partition - firstNegative;
        Progression low = Progression.upTo(partition, step, half);
        Progression high = Progression.upTo(half + Math.floorMod(distance, step), step, space());
        return low.count() == 0 ? nonEmpty(high) : high.count() == 0 ? List.of(low) : List.of(low, high);
    }

    private static List<Progression> nonEmpty(Progression hashes) {
        return hashes.count() == 0 ? List.of() : List.of(hashes);
    }

    @Override
    public long start(int partition) {
        return (((long) partition << bits) + partitions - 1) / partitions;
    }

    @Override
    public boolean descendsWhenNegative() {
        return scheme == Scheme.ABS_MODULUS;
    }

    @Override
    public String toText() {
        return LayoutWriter.write(this);
    }

    @Override
    public String toString() {
        return Names.of(scheme) + "(" + partitions + LayoutWriter.hashSuffix(hashFunction) + ")";
    }
}
