package dev.hashrange.hash;

/** The body of Murmur3 x86-32, shared by the standard hash and the variants that end a key differently. */
final class Murmur3Steps {
    private Murmur3Steps() {}

    static int scramble(int block) {
        return Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
    }

    /** Mixes in one 4-byte block. */
    static int round(int state, int block) {
        return mix(state, scramble(block));
    }

    static int mix(int state, int scrambled) {
        return Integer.rotateLeft(state ^ scrambled, 13) * 5 + 0xe6546b64;
    }

    /** Mixes in two blocks, the low half first. */
    static int twoRounds(int state, long blocks) {
        return round(round(state, (int) blocks), (int) (blocks >>> 32));
    }

    /** Mixes in every whole block of a key. */
    static int blocks(int seed, byte[] key, int offset, int length) {
        if (length < 4) {
            return seed;
        }
        int state = seed;
        // The odd test hides the trip count from the JIT, whose unrolled loops take longer to enter than keys are long.
        for (int at = offset, end = offset + (length & ~7); (at ^ end) != 0; at += 8) {
            state = twoRounds(state, LittleEndian.getLong(key, at));
        }
        // An odd last block is mixed in either way, so that the JIT can keep it or not without a branch.
        int withLast = round(state, LittleEndian.getInt(key, offset + (length & ~3) - 4));
        return (length & 4) != 0 ? withLast : state;
    }

    /** Ends a key that has up to three bytes after its last block. Where keys never have any, the JIT drops that work. */
    static int finish(int state, int tail, int length) {
        int withTail = state ^ scramble(tail);
        return finish((length & 3) != 0 ? withTail : state, length);
    }

    static int finish(int state, int length) {
        int hash = state ^ length;
        hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
        hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
        return hash ^ (hash >>> 16);
    }

    /** Hashes 4 bytes, little-endian. */
    static int ofInt(int seed, int key) {
        return finish(round(seed, key), 4);
    }

    /** Hashes 8 bytes, little-endian. */
    static int ofLong(int seed, long key) {
        return finish(twoRounds(seed, key), 8);
    }
}
