package dev.hashrange.benchmarks;

import java.nio.ByteBuffer;
import java.util.UUID;

/** One contender's best way from each type of key to a partition. */
interface Placer {
    int place(byte[] key, int n);

    int place(ByteBuffer key, int n);

    int place(String key, int n);

    default int place(int key, int n) {
        return place((long) key, n);
    }

    int place(long key, int n);

    int place(UUID key, int n);
}
