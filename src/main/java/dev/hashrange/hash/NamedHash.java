package dev.hashrange.hash;

import dev.hashrange.internal.HashTraits;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A caller's own hash with an identity. Every key type is passed on as it is, so that its own encodings hold.
 *
 * @param storedName the name, as the caller spelled it
 * @param own the caller's function
 * @param fingerprint the digest of its answers
 */
record NamedHash(@Override String storedName, HashFunction own, int fingerprint) implements HashFunction, HashTraits {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,64}");

    // This runs on deserialization too, where it catches a hash that differs between processes.
    NamedHash {
        if (!NAME.matcher(storedName).matches()) {
            throw new IllegalArgumentException("a hash's name must be 1 to 64 ASCII letters, digits, dots, hyphens"
                    + " and underscores, but was '" + storedName + "'");
        }
        if (Fingerprint.of(own) != fingerprint) {
            throw new IllegalArgumentException("hash '" + storedName + "' is not stable: it gave one key two answers");
        }
    }

    @Override
    public int hash(byte[] key, int offset, int length) {
        return own.hash(key, offset, length);
    }

    @Override
    public int hash(byte[] key) {
        return own.hash(key);
    }

    @Override
    public int hash(ByteBuffer key) {
        return own.hash(key);
    }

    @Override
    public int hash(CharSequence key) {
        return own.hash(key);
    }

    @Override
    public int hash(int key) {
        return own.hash(key);
    }

    @Override
    public int hash(long key) {
        return own.hash(key);
    }

    @Override
    public int hash(UUID key) {
        return own.hash(key);
    }

    @Override
    public OptionalInt ownFingerprint() {
        return OptionalInt.of(fingerprint);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NamedHash that
                && fingerprint == that.fingerprint
                && storedName.equalsIgnoreCase(that.storedName);
    }

    @Override
    public int hashCode() {
        return 31 * storedName.toLowerCase(Locale.ROOT).hashCode() + fingerprint;
    }

    @Override
    public String toString() {
        return storedName;
    }
}
