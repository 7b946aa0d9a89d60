package dev.hashrange.hash;

import static dev.hashrange.hash.Murmur3Steps.finish;
import static dev.hashrange.hash.Murmur3Steps.round;

/** Murmur3 of a short string's UTF-8. For as long as it is ASCII, its chars are hashed where they are. */
final class Murmur3Text {
    /** Longer text is quicker to copy in bulk and hash as bytes. */
    static final int MAX_CHARS = 256;

    private Murmur3Text() {}

    static int hash(int seed, String text) {
        int length = text.length();
        int state = seed;
        int at = 0;
        for (int block; at < length - 3 && (block = asciiBlock(text, at)) >= 0; at += 4) {
            state = round(state, block);
        }
        int lastFour = at < length - 3 || length < 4 ? -1 : asciiBlock(text, length - 4);
        return lastFour >= 0 ? finish(state, LittleEndian.tail(lastFour, length), length) : hashRest(state, text, at);
    }

    /** Returns four ASCII chars as a block, or -1 if one is not ASCII. */
    private static int asciiBlock(String text, int at) {
        int c0 = text.charAt(at);
        int c1 = text.charAt(at + 1);
        int c2 = text.charAt(at + 2);
        int c3 = text.charAt(at + 3);
        int block = c0 | (c1 << 8) | (c2 << 16) | (c3 << 24);
        // The JIT drops the first four tests for a compact string, whose chars are bytes.
        return c0 > 0xff || c1 > 0xff || c2 > 0xff || c3 > 0xff || (block & 0x80808080) != 0 ? -1 : block;
    }

    /** Goes on after {@code from} ASCII chars, which are whole blocks. */
    private static int hashRest(int state, String text, int from) {
        byte[] bytes = Scratch.of(Utf8.room(text.length()));
        int size = Utf8.encode(text, from, text.length(), bytes, 0);
        return finish(Murmur3Bytes.mixIn(state, bytes, 0, size), from + size);
    }
}
