package dev.hashrange.hash;

import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32;

/** IEEE CRC-32 with the standard encodings. */
record Crc32() implements BuiltInHash {
    static final Crc32 INSTANCE = new Crc32();

    @Override
    public int hash(byte[] key, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, key.length);
        CRC32 crc = new CRC32(); // never escapes, so the JIT does not allocate it
        crc.update(key, offset, length);
        return (int) crc.getValue();
    }

    @Override
    public int hash(long key) {
        byte[] bytes = Scratch.of(8);
        LittleEndian.putLong(bytes, 0, key);
        return hash(bytes, 0, 8);
    }

    @Override
    public int hash(UUID key) {
        byte[] bytes = Scratch.of(16);
        LittleEndian.putLong(bytes, 0, Long.reverseBytes(key.getMostSignificantBits()));
        LittleEndian.putLong(bytes, 8, Long.reverseBytes(key.getLeastSignificantBits()));
        return hash(bytes, 0, 16);
    }

    @Override
    public String toString() {
        return "crc32";
    }
}
