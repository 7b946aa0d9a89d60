package dev.hashrange;

import dev.hashrange.internal.Checks;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Uses one partitioner for records with a key and another for those without. Keys pass through unchanged, and do not
 * advance a rotation of the keyless records.
 *
 * <p>It is thread-safe if both partitioners are, as the built-in ones are.
 */
public final class DefaultPartitioner implements Partitioner {
    private final Partitioner keyed;
    private final Partitioner keyless;
    private final boolean emptyIsNull;

    private DefaultPartitioner(Partitioner keyed, Partitioner keyless, boolean emptyIsNull) {
        this.keyed = Objects.requireNonNull(keyed, "the keyed partitioner is null");
        this.keyless = Objects.requireNonNull(keyless, "the keyless partitioner is null");
        this.emptyIsNull = emptyIsNull;
    }

    /**
     * Combines two partitioners.
     *
     * @param keyed places records that have a key
     * @param keyless places the others, and is called with a null {@code byte[]}
     * @return the partitioner
     */
    public static DefaultPartitioner of(Partitioner keyed, Partitioner keyless) {
        return new DefaultPartitioner(keyed, keyless, false);
    }

    /**
     * Treats an empty array, buffer or text as no key, as some brokers and clients do.
     *
     * @return a partitioner that shares this one's two partitioners, and so its rotation
     */
    public DefaultPartitioner withEmptyKeyAsNull() {
        return new DefaultPartitioner(keyed, keyless, true);
    }

    /**
     * Places a record that has no key.
     *
     * @param partitions the partition count, at least 1
     * @return a partition in {@code 0..partitions-1}
     * @throws IllegalArgumentException if {@code partitions} is below 1
     */
    public int next(int partitions) {
        return keyless.partition((byte[]) null, Checks.partitions(partitions));
    }

    private boolean isKeyless(byte @Nullable [] key) {
        return key == null || (emptyIsNull && key.length == 0);
    }

    private boolean isKeyless(@Nullable CharSequence key) {
        return key == null || (emptyIsNull && key.isEmpty());
    }

    @Override
    public int partition(byte @Nullable [] key, int partitions) {
        return isKeyless(key) ? next(partitions) : keyed.partition(key, partitions);
    }

    @Override
    public int partition(@Nullable ByteBuffer key, int partitions) {
        return key == null || (emptyIsNull && !key.hasRemaining())
                ? next(partitions)
                : keyed.partition(key, partitions);
    }

    @Override
    public int partition(@Nullable CharSequence key, int partitions) {
        return isKeyless(key) ? next(partitions) : keyed.partition(key, partitions);
    }

    @Override
    public int partition(int key, int partitions) {
        return keyed.partition(key, partitions);
    }

    @Override
    public int partition(long key, int partitions) {
        return keyed.partition(key, partitions);
    }

    @Override
    public int partition(@Nullable UUID key, int partitions) {
        return key == null ? next(partitions) : keyed.partition(key, partitions);
    }

    @Override
    public void partitionAll(int[] keys, int partitions, int[] out) {
        keyed.partitionAll(keys, partitions, out);
    }

    @Override
    public void partitionAll(long[] keys, int partitions, int[] out) {
        keyed.partitionAll(keys, partitions, out);
    }

    @Override
    public void partitionAll(byte[] @Nullable [] keys, int partitions, int[] out) {
        if (!placeIfMixed(
                keys.length, i -> isKeyless(keys[i]), i -> keyed.partition(keys[i], partitions), partitions, out)) {
            keyed.partitionAll(keys, partitions, out);
        }
    }

    @Override
    public void partitionAll(@Nullable String[] keys, int partitions, int[] out) {
        if (!placeIfMixed(
                keys.length, i -> isKeyless(keys[i]), i -> keyed.partition(keys[i], partitions), partitions, out)) {
            keyed.partitionAll(keys, partitions, out);
        }
    }

    /** Places a batch if some of its records have no key, and tells whether it did. */
    private boolean placeIfMixed(
            int size, IntPredicate isKeyless, IntUnaryOperator placeKeyed, int partitions, int[] out) {
        Checks.batch(size, partitions, out);
        int keylessCount = 0;
        int someKeyed = -1;
        for (int i = 0; i < size; i++) {
            if (isKeyless.test(i)) {
                keylessCount++;
            } else {
                someKeyed = i;
            }
        }
        if (keylessCount == 0) {
            return false;
        }
        if (!(keyed instanceof HashPartitioner)) {
            // It may keep state, even the same state as the keyless one, so the order of calls matters.
            for (int i = 0; i < size; i++) {
                out[i] = isKeyless.test(i) ? next(partitions) : placeKeyed.applyAsInt(i);
            }
            return true;
        }
        // A preset may refuse this key type, or null. Trying one of each first means that it does so before any write.
        if (someKeyed >= 0) {
            int unused = placeKeyed.applyAsInt(someKeyed);
        }
        RoundRobinPartitioner rotation = keyless instanceof RoundRobinPartitioner roundRobin ? roundRobin : null;
        int turn = rotation != null ? rotation.reserve(keylessCount, partitions) : next(partitions);
        for (int i = 0; i < size; i++) {
            if (!isKeyless.test(i)) {
                out[i] = placeKeyed.applyAsInt(i);
            } else {
                out[i] = turn;
                if (--keylessCount > 0) {
                    turn = rotation != null ? RoundRobinPartitioner.after(turn, partitions) : next(partitions);
                }
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return keyed + ", or " + keyless + (emptyIsNull ? " for a null or empty key" : " for a null key");
    }
}
