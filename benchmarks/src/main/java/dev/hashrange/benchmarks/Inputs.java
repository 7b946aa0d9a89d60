package dev.hashrange.benchmarks;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.UUID;

/** Seeded keys, the same for every contender, and too many for a branch predictor to learn their lengths. */
final class Inputs {
    static final int KEYS = 1 << 15;

    /** The count of most rows. It is no constant, so that the JIT cannot turn anyone's modulus into a multiplication. */
    static int partitions = 1009;

    private Inputs() {}

    static int[] ints(int count) {
        return new Random(1).ints(count).toArray();
    }

    static long[] longs(int count) {
        return new Random(2).longs(count).toArray();
    }

    static UUID[] uuids() {
        Random random = new Random(3);
        UUID[] keys = new UUID[KEYS];
        Arrays.setAll(keys, i -> new UUID(random.nextLong(), random.nextLong()));
        return keys;
    }

    static byte[][] bytes(int count, int shortest, int longest) {
        Random random = new Random(4);
        byte[][] keys = new byte[count][];
        Arrays.setAll(keys, i -> new byte[random.nextInt(shortest, longest + 1)]);
        Arrays.stream(keys).forEach(random::nextBytes);
        return keys;
    }

    /** Returns slices of one large buffer, as a network or file layer hands them over. */
    static ByteBuffer[] buffers(int count, boolean direct) {
        byte[][] keys = bytes(count, 4, 40);
        ByteBuffer all = direct ? ByteBuffer.allocateDirect(40 * count) : ByteBuffer.allocate(40 * count);
        return Arrays.stream(keys)
                .map(key -> all.put(key).slice(all.position() - key.length, key.length))
                .toArray(ByteBuffer[]::new);
    }

    enum Alphabet {
        ASCII('a', 1),
        /** One letter in eight has an accent. */
        LATIN_1('\u00e0', 8),
        CJK('\u4e00', 1);

        private final char first;
        private final int oneIn;

        Alphabet(char first, int oneIn) {
            this.first = first;
            this.oneIn = oneIn;
        }
    }

    static String[] texts(int count, int shortest, int longest, Alphabet alphabet) {
        Random random = new Random(5);
        String[] keys = new String[count];
        Arrays.setAll(keys, i -> {
            char[] chars = new char[random.nextInt(shortest, longest + 1)];
            for (int at = 0; at < chars.length; at++) {
                chars[at] = (char) ((random.nextInt(alphabet.oneIn) == 0 ? alphabet.first : 'a') + random.nextInt(26));
            }
            return new String(chars);
        });
        return keys;
    }

    static String[] texts(int count) {
        return texts(count, 4, 40, Alphabet.ASCII);
    }
}
