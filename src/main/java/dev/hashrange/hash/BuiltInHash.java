package dev.hashrange.hash;

import dev.hashrange.internal.HashTraits;
import dev.hashrange.internal.KeyBytes;
import java.nio.ByteBuffer;

/** An algorithm of ours. It neither keeps a key nor hashes another meanwhile, so it can read keys from scratch space. */
interface BuiltInHash extends HashFunction, HashTraits {
    @Override
    default int hash(ByteBuffer key) {
        int length = key.remaining();
        if (key.hasArray() || length > Scratch.MAX_BYTES) {
            return HashFunction.super.hash(key);
        }
        byte[] bytes = Scratch.of(length);
        key.get(key.position(), bytes, 0, length);
        return hash(bytes, 0, length);
    }

    @Override
    default int hash(CharSequence key) {
        int length = key.length();
        if (length > Utf8.MAX_CHARS) {
            byte[] bytes = KeyBytes.of(key);
            return hashUtf8(bytes, bytes.length);
        }
        byte[] bytes = Scratch.of(Utf8.room(length));
        return hashUtf8(bytes, Utf8.encode(key, length, bytes));
    }

    /** Hashes encoded text at the start of an array, which not every system treats like other bytes. */
    default int hashUtf8(byte[] text, int length) {
        return hash(text, 0, length);
    }

    /** A built-in function prints as its stored name. */
    @Override
    default String storedName() {
        return toString();
    }

    /** Returns the error for a key type that the imitated system has no stable answer for. */
    default IllegalArgumentException refusal(String keyType, String reason) {
        return new IllegalArgumentException(storedName() + " cannot place " + keyType + " keys: " + reason);
    }
}
