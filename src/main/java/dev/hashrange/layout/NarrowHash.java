package dev.hashrange.layout;

import dev.hashrange.hash.HashFunction;

/**
 * The top bits of Murmur3, for a narrow layout.
 *
 * @param bits how many are kept
 */
record NarrowHash(int bits) implements HashFunction {
    @Override
    public int hash(byte[] key, int offset, int length) {
        return HashFunction.murmur3().hash(key, offset, length) >>> (Integer.SIZE - bits);
    }

    @Override
    public String toString() {
        return "murmur3, top " + bits + " bits";
    }
}
