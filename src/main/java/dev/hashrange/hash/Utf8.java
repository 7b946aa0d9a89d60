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
                out[size++] = (byte) (0xc0 | (c >> 6));
                out[size++] = continuation(c);
            } else if (!Character.isSurrogate(c)) {
                out[size++] = (byte) (0xe0 | (c >> 12));
                out[size++] = continuation(c >> 6);
                out[size++] = continuation(c);
            } else if (i + 1 < length && Character.isSurrogatePair(c, text.charAt(i + 1))) {
                int codePoint = Character.toCodePoint(c, text.charAt(++i));
                out[size++] = (byte) (0xf0 | (codePoint >> 18));
                out[size++] = continuation(codePoint >> 12);
                out[size++] = continuation(codePoint >> 6);
                out[size++] = continuation(codePoint);
            } else {
                out[size++] = '?';
            }
        }
        return size;
    }

    private static byte continuation(int bits) {
        return (byte) (0x80 | (bits & 0x3f));
    }
}
