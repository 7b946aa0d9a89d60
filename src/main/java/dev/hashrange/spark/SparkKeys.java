package dev.hashrange.spark;

import dev.hashrange.hash.HashFunction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import scala.Product;

/** Which of Spark's untyped keys are accepted, and how they are hashed. The hashes are a storage format. */
final class SparkKeys {
    private enum Kind {
        LONG,
        INTEGER,
        TEXT,
        BYTES,
        BUFFER,
        UUID,
        TUPLE
    }

    /** What a class of keys is, and whether two of them with the same contents are equal. */
    private record Type(Kind kind, boolean equalByContents) {}

    private static final ClassValue<Type> TYPES = new ClassValue<>() {
        @Override
        protected Type computeValue(Class<?> type) {
            return new Type(kindOf(type), overridesEquals(type));
        }
    };

    private SparkKeys() {}

    static int hash(HashFunction function, Object key) {
        // The commonest keys skip the look-up, which costs as much as their hash.
        if (key instanceof Long number) {
            return function.hash(number.longValue());
        }
        if (key instanceof String text) {
            return function.hash(text);
        }
        return switch (TYPES.get(key.getClass()).kind()) {
            case LONG -> function.hash(((Long) key).longValue());
            case INTEGER -> function.hash(((Integer) key).intValue());
            case TEXT -> function.hash((CharSequence) key);
            case BYTES -> function.hash((byte[]) key);
            case BUFFER -> function.hash((ByteBuffer) key);
            case UUID -> function.hash((UUID) key);
            case TUPLE -> hashTuple(function, (Product) key);
        };
    }

    private static int hashTuple(HashFunction function, Product tuple) {
        ByteBuffer hashes =
                ByteBuffer.allocate(Integer.BYTES * tuple.productArity()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < tuple.productArity(); i++) {
            Object element = tuple.productElement(i);
            // Scala holds (1, "a") equal to (1L, "a"), so they must meet even if the function tells 1 from 1L.
            Object widened = element instanceof Integer number ? Long.valueOf(number.longValue()) : element;
            hashes.putInt(widened == null ? 0 : hash(function, widened));
        }
        return function.hash(hashes.array());
    }

    /** Refuses a key that could not be placed, or that Spark would match with no other however alike. */
    static void requireJoinable(@Nullable Object key) {
        if (key == null || key instanceof Long || key instanceof String) {
            return;
        }
        Type type = TYPES.get(key.getClass());
        if (!type.equalByContents()) {
            throw new IllegalArgumentException("Cannot join on a key of type "
                    + key.getClass().getTypeName()
                    + ": it is equal only to itself, so rows with the same contents would never match."
                    + " Convert the key to a String");
        }
        if (type.kind() == Kind.TUPLE) {
            Product tuple = (Product) key;
            for (int i = 0; i < tuple.productArity(); i++) {
                requireJoinable(tuple.productElement(i));
            }
        }
    }

    static String describe(@Nullable Object key) {
        return key instanceof byte[] bytes ? "0x" + HexFormat.of().formatHex(bytes) : String.valueOf(key);
    }

    private static Kind kindOf(Class<?> type) {
        if (type == Long.class) {
            return Kind.LONG;
        } else if (type == Integer.class) {
            return Kind.INTEGER;
        } else if (CharSequence.class.isAssignableFrom(type)) {
            return Kind.TEXT;
        } else if (type == byte[].class) {
            return Kind.BYTES;
        } else if (ByteBuffer.class.isAssignableFrom(type)) {
            return Kind.BUFFER;
        } else if (type == UUID.class) {
            return Kind.UUID;
        } else if (type.getName().matches("scala\\.Tuple\\d+(\\$.*)?")) { // the suffix marks a specialized tuple
            return Kind.TUPLE;
        }
        throw new IllegalArgumentException("A key of type " + type.getTypeName()
                + " has no hash that is known to be the same in every JVM. Convert it to a String, Integer, Long,"
                + " UUID, byte[] or ByteBuffer, or to a Scala tuple of those");
    }

    private static boolean overridesEquals(Class<?> type) {
        try {
            return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(type + " has no equals method", e);
        }
    }
}
