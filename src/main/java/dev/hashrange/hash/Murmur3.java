package dev.hashrange.hash;

import static dev.hashrange.hash.Murmur3Steps.blocks;
import static dev.hashrange.hash.Murmur3Steps.finish;
import static dev.hashrange.hash.Murmur3Steps.round;
import static dev.hashrange.hash.Murmur3Steps.twoRounds;

import java.util.Objects;
import java.util.UUID;

/** Murmur3 x86-32 with the standard encodings. */
record Murmur3(@Override int seed) implements BuiltInHash {
    static final Murmur3 UNSEEDED = new Murmur3(0);

    @Override
    public int hash(byte[] key, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, key.length);
        return finish(blocks(seed, key, offset, length), LittleEndian.tail(key, offset, length), length);
    }

    @Override
    public int hash(CharSequence key) {
        if (!(key instanceof String text)) {
            return BuiltInHash.super.hash(key);
        }
        int length = text.length();
        int state = seed;
        int i = 0;
        for (; i < length - 3; i += 4) {
            int c0 = text.charAt(i);
            int c1 = text.charAt(i + 1);
            int c2 = text.charAt(i + 2);
            int c3 = text.charAt(i + 3);
            if ((c0 | c1 | c2 | c3) >= 0x80) {
                return BuiltInHash.super.hash(key);
            }
            state = round(state, c0 | (c1 << 8) | (c2 << 16) | (c3 << 24));
        }
        int tail = 0;
        for (int shift = 0; i < length; i++, shift += 8) {
            int c = text.charAt(i);
            if (c >= 0x80) {
                return BuiltInHash.super.hash(key);
            }
            tail |= c << shift;
        }
        return finish(state, tail, length);
    }

    @Override
    public int hash(long key) {
        return Murmur3Steps.ofLong(seed, key);
    }

    @Override
    public int hash(UUID key) {
        int state = twoRounds(seed, Long.reverseBytes(key.getMostSignificantBits()));
        return finish(twoRounds(state, Long.reverseBytes(key.getLeastSignificantBits())), 16);
    }

    @Override
    public String storedName() {
        return "murmur3";
    }

    @Override
    public String toString() {
        return seed == 0 ? storedName() : storedName() + "(" + seed + ")";
    }

    /** Keeps the default function the one instance that callers' fast paths look for. */
    private Object readResolve() {
        return HashFunction.murmur3(seed);
    }
}
