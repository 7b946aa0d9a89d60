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
        for (int block; at < length - 3 && isAscii(block = fourChars(text, at)); at += 4) {
            state = round(state, block);
        }
        int lastFour = at < length - 3 || length < 4 ? -1 : fourChars(text, length - 4);
        return isAscii(lastFour)
                ? finish(state, LittleEndian.tail(lastFour, length), length)
                : hashRest(state, text, at);
    }

    /** Returns four chars as a block, or -1 if one does not fit a byte. The JIT drops the tests for a compact string. */
    private static int fourChars(String text, int at) {
        int c0 = text.charAt(at);
        int c1 = text.charAt(at + 1);
        int c2 = text.charAt(at + 2);
        int c3 = text.charAt(at + 3);
        return c0 > 0xff || c1 > 0xff || c2 > 0xff || c3 > 0xff ? -1 : c0 | (c1 << 8) | (c2 << 16) | (c3 << 24);
    }

    private static boolean isAscii(int block) {
        return (block & 0x80808080) == 0;
    }

    /** Goes on after {@code from} ASCII chars, which are whole blocks. */
    private static int hashRest(int state, String text, int from) {
        byte[] bytes = Scratch.of(Utf8.room(text.length()));
        int size = Utf8.encode(text, from, text.length(), bytes, 0);
        return finish(Murmur3Bytes.mixIn(state, bytes, 0, size), from + size);
    }
}
