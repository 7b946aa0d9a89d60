package dev.hashrange;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;

/** Test inputs. They come from {@link Random}, whose sequence for a seed is fixed by its specification. */
public final class Samples {
    private static final int[][] ALPHABETS = {
        {0, 0x80}, {0x20, 0x100}, {0x7e, 0x82}, {0x7fe, 0x802}, {0x4e00, 0x9fff}, {0xd7fe, 0xe002}, {0, 0x10000}
    };

    private Samples() {}

    public static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Returns ASCII mixed with none, a little or a lot of one other alphabet, which may be lone and paired surrogates. */
    public static String text(Random random, int length) {
        int[] other = ALPHABETS[random.nextInt(ALPHABETS.length)];
        int oneIn = new int[] {1, 2, length + 1, Integer.MAX_VALUE}[random.nextInt(4)];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            int[] alphabet = random.nextInt(oneIn) == 0 ? other : ALPHABETS[0];
            chars[i] = (char) (alphabet[0] + random.nextInt(alphabet[1] - alphabet[0]));
        }
        return new String(chars);
    }

    /** Returns a count whose number of bits is uniform, so that small and huge ones both come up. */
    public static int count(Random random) {
        return Math.max(1, random.nextInt() >>> (1 + random.nextInt(31)));
    }

    /** Returns every kind of buffer, each with the key as its remaining bytes and other bytes on both sides. */
    public static List<ByteBuffer> buffers(byte[] key) {
        ByteBuffer heap = around(key, ByteBuffer.allocate(key.length + 8));
        ByteBuffer direct = around(key, ByteBuffer.allocateDirect(key.length + 8));
        return List.of(
                ByteBuffer.wrap(key),
                heap,
                heap.slice(),
                heap.slice(1, key.length + 2).position(2),
                heap.asReadOnlyBuffer(),
                heap.duplicate().order(ByteOrder.LITTLE_ENDIAN),
                direct,
                direct.slice(),
                direct.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN));
    }

    private static ByteBuffer around(byte[] key, ByteBuffer buffer) {
        return buffer.put(new byte[] {-1, -2, -3})
                .put(key)
                .putInt(-4)
                .position(3)
                .limit(3 + key.length);
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"})
    public static <T> T serializedCopy(T value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
