package dev.hashrange.batch;

import dev.hashrange.hash.HashFunction;
import java.util.stream.IntStream;

/** Samples whose hashes a test chooses. */
final class Samples {
    /** Hashes a {@code long} to its low half, so that the high half tells apart keys that collide. */
    static final HashFunction LOW_HALF = new HashFunction() {
        @Override
        public int hash(byte[] key, int offset, int length) {
            return HashFunction.murmur3().hash(key, offset, length);
        }

        @Override
        public int hash(long key) {
            return (int) key;
        }
    };

    private Samples() {}

    /** Returns distinct keys that {@link #LOW_HALF} and even ranges put in the given numbers in each partition. */
    static long[] withCounts(int... counts) {
        return IntStream.range(0, counts.length)
                .boxed()
                .flatMapToLong(partition -> IntStream.range(0, counts[partition])
                        .mapToLong(i -> ((long) partition << 32) / counts.length + 1000L * (i + 1)))
                .toArray();
    }

    /** Returns the weights {@code 1 / rank^exponent}. */
    static double[] zipf(int size, double exponent) {
        return IntStream.rangeClosed(1, size)
                .mapToDouble(rank -> Math.pow(rank, -exponent))
                .toArray();
    }
}
