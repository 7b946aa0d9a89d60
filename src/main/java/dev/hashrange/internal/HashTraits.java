package dev.hashrange.internal;

import java.util.OptionalInt;

/** What the library knows of a built-in or named hash function beyond its answers. */
public interface HashTraits {
    /** Returns the name that stands for the function in stored text. */
    String storedName();

    /** Returns the seed, where the name does not fix it. Stored text leaves out a seed of 0. */
    default int seed() {
        return 0;
    }

    /** Returns a digest of the answers of a caller's own function, and nothing for a built-in one. */
    default OptionalInt ownFingerprint() {
        return OptionalInt.empty();
    }

    /** Returns the most partitions that the function's hashes can fill. */
    default int maxPartitions() {
        return Integer.MAX_VALUE;
    }

    /** Returns the function that this one equals on every key that it accepts. */
    default Object unrestricted() {
        return this;
    }

    /** Tells whether two hash functions give the same hash to every key that both accept. */
    static boolean agree(Object first, Object second) {
        return unrestricted(first).equals(unrestricted(second));
    }

    private static Object unrestricted(Object function) {
        return function instanceof HashTraits traits ? traits.unrestricted() : function;
    }
}
