package dev.hashrange.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** The standard encoding of each key type, in a new array that a caller's own code may keep. */
public final class KeyBytes {
    private KeyBytes() {}

    /** Returns the remaining bytes, and leaves the buffer untouched. */
    public static byte[] of(ByteBuffer key) {
        byte[] bytes = new byte[key.remaining()];
        key.get(key.position(), bytes);
        return bytes;
    }

    /** Returns UTF-8, with {@code ?} for a lone surrogate. */
    public static byte[] of(CharSequence key) {
        return key.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Returns 8 bytes, little-endian. */
    public static byte[] of(long key) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(key)
                .array();
    }

    /** Returns 16 bytes, big-endian. */
    public static byte[] of(UUID key) {
        return ByteBuffer.allocate(16)
                .putLong(key.getMostSignificantBits())
                .putLong(key.getLeastSignificantBits())
                .array();
    }
}
