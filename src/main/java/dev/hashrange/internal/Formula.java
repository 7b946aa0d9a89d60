package dev.hashrange.internal;

import java.util.List;

/** A layout that follows from a scheme and a count, in the terms that a plan needs. */
public interface Formula {
    /** Returns the number of hashes: 2^32, or fewer in a narrow layout. */
    long space();

    /**
     * Returns the step between the hashes of a partition: 1 for ranges, and the count for a modulus. A modulus of 1
     * is a single range.
     */
    int step();

    /** Returns the hashes of a partition as up to two non-empty progressions, one wholly below the other. */
    List<Progression> hashesOf(int partition);

    /** For ranges: returns the lowest hash of a partition, or the size of the space for the id after the last. */
    long start(int partition);

    /** For a modulus: tells whether ids count down as the hash goes up, in the half of the space with the sign bit. */
    boolean descendsWhenNegative();
}
