package dev.hashrange.hash;

import static dev.hashrange.hash.Murmur3Steps.finish;
import static dev.hashrange.hash.Murmur3Steps.round;

/** Murmur3 of a string's UTF-8, encoded in registers as it is hashed. */
final class Murmur3Text {
    private Murmur3Text() {}

    static int hash(Murmur3 function, String text) {
        int length = text.length();
        int state = function.seed();
        int at = 0;
        for (int block; at < length - 3 && (block = asciiBlock(text, at)) >= 0; at += 4) {
            state = round(state, block);
        }
        int lastFour = at < length - 3 || length < 4 ? -1 : asciiBlock(text, length - 4);
        return lastFour >= 0
                ? finish(state, LittleEndian.tail(lastFour, length), length)
                : hashRest(function, text, at, state);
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

    /** Goes on after {@code from} ASCII chars. Bytes wait in {@code pending} until they fill a block. */
    private static int hashRest(Murmur3 function, String text, int from, int stateSoFar) {
        int length = text.length();
        int state = stateSoFar;
        int size = from;
        long pending = 0;
        int waiting = 0;
        for (int at = from; at < length; at++) {
            int c = text.charAt(at);
            if (c < 0x80) {
                pending |= (long) c << waiting;
                waiting += 8;
            } else if (c < 0x800) {
                pending |= (long) Utf8.twoBytes(c) << waiting;
                waiting += 16;
            } else if (Character.isSurrogate((char) c)) {
                return function.hashEncoded(text);
            } else {
                pending |= (long) Utf8.threeBytes(c) << waiting;
                waiting += 24;
            }
            if (waiting >= 32) {
                state = round(state, (int) pending);
                pending >>>= 32;
                waiting -= 32;
                size += 4;
            }
        }
        return finish(state, (int) pending, size + waiting / 8);
    }
}
