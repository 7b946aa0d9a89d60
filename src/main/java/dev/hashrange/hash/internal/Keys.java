package dev.hashrange.hash.internal;

import dev.hashrange.hash.HashFunction;
import dev.hashrange.internal.Checks;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a key for a layout or a partitioner, refusing null.
 *
 * <p>Once a process has used three hash functions, the JIT stops inlining calls through the interface. Calling the
 * default function as a constant keeps it inlined whatever else the process does.
 */
@SuppressWarnings("ReferenceEquality")
public final class Keys {
    private static final HashFunction DEFAULT = HashFunction.murmur3();

    private Keys() {}

    /**
     * Tells whether a batch of {@code long} keys is best hashed and placed in one loop. On ARM, JDK 25 vectorizes a loop
     * that only hashes them, at two keys a vector, which takes half as long again as no vectors.
     */
    public static boolean placesLongsInOnePass(HashFunction function) {
        return function == DEFAULT;
    }

    public static int hash(HashFunction function, byte @Nullable [] key) {
        return function == DEFAULT ? DEFAULT.hash(Checks.key(key)) : function.hash(Checks.key(key));
    }

    public static int hash(HashFunction function, @Nullable ByteBuffer key) {
        return function == DEFAULT ? DEFAULT.hash(Checks.key(key)) : function.hash(Checks.key(key));
    }

    public static int hash(HashFunction function, @Nullable CharSequence key) {
        return function == DEFAULT ? DEFAULT.hash(Checks.key(key)) : function.hash(Checks.key(key));
    }

    public static int hash(HashFunction function, int key) {
        return function == DEFAULT ? DEFAULT.hash(key) : function.hash(key);
    }

    public static int hash(HashFunction function, long key) {
        return function == DEFAULT ? DEFAULT.hash(key) : function.hash(key);
    }

    public static int hash(HashFunction function, @Nullable UUID key) {
        return function == DEFAULT ? DEFAULT.hash(Checks.key(key)) : function.hash(Checks.key(key));
    }
}
