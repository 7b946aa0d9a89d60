package dev.hashrange.hash;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Several bytes of an array in one load or store. */
final class LittleEndian {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private LittleEndian() {}

    static int getInt(byte[] bytes, int offset) {
        return (int) INTS.get(bytes, offset);
    }

    static long getLong(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    static void putLong(byte[] bytes, int offset, long value) {
        LONGS.set(bytes, offset, value);
    }

    /** Returns the 0 to 3 bytes that follow a key's last whole 4-byte block. */
    static int tail(byte[] key, int offset, int length) {
        if (length >= 4) {
            // One load that overlaps the last block, where a switch would mispredict on keys of mixed lengths.
            return (int) (Integer.toUnsignedLong(getInt(key, offset + length - 4)) >>> (32 - 8 * (length & 3)));
        }
        int tail = 0;
        for (int i = length - 1; i >= 0; i--) {
            tail = (tail << 8) | (key[offset + i] & 0xff);
        }
        return tail;
    }
}
