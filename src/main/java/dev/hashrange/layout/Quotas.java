package dev.hashrange.layout;

import static dev.hashrange.layout.HashInterval.SPACE;

import java.util.Arrays;

/** Each partition's exact share of the hashes, rounded down, and whether a fraction was lost, so that it may round up. */
@SuppressWarnings("ArrayRecordComponent") // a private working value, never compared
record Quotas(long[] floors, boolean[] fractional) {
    static Quotas even(int partitions) {
        Quotas quotas = new Quotas(new long[partitions], new boolean[partitions]);
        Arrays.fill(quotas.floors, SPACE / partitions);
        Arrays.fill(quotas.fractional, SPACE % partitions != 0);
        return quotas;
    }

    int partitions() {
        return floors.length;
    }

    /** A partition that is being dropped has a quota of 0. */
    long floor(int partition) {
        return partition < floors.length ? floors[partition] : 0;
    }

    boolean mayRoundUp(int partition) {
        return partition < floors.length && fractional[partition];
    }

    /** Returns the number of hashes that rounding down leaves over. */
    long spare() {
        return SPACE - Arrays.stream(floors).sum();
    }
}
