package dev.hashrange.hash;

/** Writes what {@code String.getBytes(UTF_8)} returns into an existing array, which the JDK has no call for. */
final class Utf8 {
    /** A surrogate pair takes four bytes, but it is two chars. */
    static final int MAX_BYTES_PER_CHAR = 3;

    private Utf8() {}

    /** Encodes the first {@code length} chars to the start of {@code out}, and returns the number of bytes. */
    static int encode(CharSequence text, int length, byte[] out) {
        int size = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                out[size++] = (byte) c;
            } else if (c < 0x800) {
                size = put(twoBytes(c), out, size);
            } else if (!Character.isSurrogate(c)) {
                size = put(threeBytes(c), out, size);
            } else if (i + 1 < length && Character.isSurrogatePair(c, text.charAt(i + 1))) {
                size = put(fourBytes(Character.toCodePoint(c, text.charAt(++i))), out, size);
            } else {
                out[size++] = '?';
            }
        }
        return size;
    }

    /** Encodes U+0080 to U+07FF, with the first byte lowest. */
    static int twoBytes(int c) {
        return 0x80c0 | (c >> 6) | ((c & 0x3f) << 8);
    }

    /** Encodes U+0800 to U+FFFF, with the first byte lowest. */
    static int threeBytes(int c) {
        return 0x8080e0 | (c >> 12) | ((c << 2) & 0x3f00) | ((c & 0x3f) << 16);
    }

    private static int fourBytes(int c) {
        return 0x808080f0 | (c >> 18) | ((c >> 4) & 0x3f00) | ((c << 10) & 0x3f0000) | ((c & 0x3f) << 24);
    }

    /** Writes the bytes of one encoded char, none of which is 0. */
    private static int put(int bytes, byte[] out, int written) {
        int size = written;
        for (int rest = bytes; rest != 0; rest >>>= 8) {
            out[size++] = (byte) rest;
        }
        return size;
    }
}
