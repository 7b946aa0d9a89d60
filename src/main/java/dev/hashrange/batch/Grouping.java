package dev.hashrange.batch;

import dev.hashrange.internal.Checks;
import dev.hashrange.internal.LazyList;
import dev.hashrange.layout.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The row numbers of a batch, sorted by partition. The sort is stable, so the rows of one key keep their order.
 *
 * <pre>{@code
 * Grouping grouping = Grouping.ofKeys(userIds, layout);
 * for (int position = grouping.start(p); position < grouping.end(p); position++) {
 *     write(p, values[grouping.rowAt(position)]);
 * }
 * }</pre>
 *
 * <p>For a {@code List}, the static {@code splitBy} methods do it all in one call. They call their function once for
 * each row, in order, and return what {@link #split} does.
 *
 * <p>A grouping is an immutable, thread-safe value that keeps no reference to its input. It takes time and memory
 * linear in the rows plus the partitions, of which there may be up to 2^24, and allocates nothing per row. Every method
 * that takes a partition throws {@link IndexOutOfBoundsException} if there is no such partition.
 */
public final class Grouping {
    /** Row numbers, by partition and then ascending. */
    private final int[] rows;

    /** Where each partition's rows end. */
    private final int[] ends;

    /** A counting sort, in which each entry of {@code ends} is first a count, then the next free position. */
    private Grouping(int[] partitionOfRow, int partitions) {
        int[] ends = new int[partitions];
        for (int row = 0; row < partitionOfRow.length; row++) {
            int partition = partitionOfRow[row];
            if (partition < 0 || partition >= partitions) {
                Checks.id("the partition of row " + row, partition, partitions);
            }
            ends[partition]++;
        }
        int start = 0;
        for (int partition = 0; partition < partitions; partition++) {
            int count = ends[partition];
            ends[partition] = start;
            start += count;
        }
        int[] rows = new int[partitionOfRow.length];
        for (int row = 0; row < partitionOfRow.length; row++) {
            rows[ends[partitionOfRow[row]]++] = row;
        }
        this.rows = rows;
        this.ends = ends;
    }

    /**
     * Groups rows whose partitions are known, such as from {@code Partitioner.partitionAll}.
     *
     * @param partitionOfRow the partition of each row
     * @param partitions the partition count
     * @return the grouping
     * @throws IllegalArgumentException if {@code partitions} is not in 1..2^24
     * @throws IndexOutOfBoundsException if a row's partition is not in {@code 0..partitions-1}
     */
    public static Grouping of(int[] partitionOfRow, int partitions) {
        return new Grouping(partitionOfRow, checkPartitions(partitions));
    }

    /**
     * Groups rows by where a layout places their keys.
     *
     * @param keys the key of each row
     * @param layout where keys go
     * @return the grouping
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     */
    public static Grouping ofKeys(int[] keys, Layout layout) {
        return placed(keys.length, layout.partitions(), out -> layout.partitionAll(keys, out));
    }

    /**
     * Groups rows by where a layout places their keys.
     *
     * @param keys the key of each row
     * @param layout where keys go
     * @return the grouping
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     */
    public static Grouping ofKeys(long[] keys, Layout layout) {
        return placed(keys.length, layout.partitions(), out -> layout.partitionAll(keys, out));
    }

    /**
     * Groups rows by where a layout places their keys.
     *
     * @param keys the key of each row
     * @param layout where keys go
     * @return the grouping
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     * @throws NullPointerException if a key is null
     */
    public static Grouping ofKeys(String[] keys, Layout layout) {
        return placed(keys.length, layout.partitions(), out -> layout.partitionAll(keys, out));
    }

    /**
     * Groups rows by where a layout places their keys.
     *
     * @param keys the key of each row
     * @param layout where keys go
     * @return the grouping
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     * @throws NullPointerException if a key is null
     */
    public static Grouping ofKeys(byte[][] keys, Layout layout) {
        return placed(keys.length, layout.partitions(), out -> layout.partitionAll(keys, out));
    }

    /** Checks the count first, so that a refused batch does not advance a partitioner that keeps state. */
    private static Grouping placed(int size, int partitions, Consumer<int[]> placeAll) {
        checkPartitions(partitions);
        int[] partitionOfRow = new int[size];
        placeAll.accept(partitionOfRow);
        return new Grouping(partitionOfRow, partitions);
    }

    private static int checkPartitions(int partitions) {
        return Checks.inRange("a grouping's partitions", partitions, 1, Checks.MAX_TRACKED);
    }

    /**
     * Splits a list by a text key.
     *
     * @param <T> the type of a row
     * @param rows the batch
     * @param key gives a row's key
     * @param layout where keys go
     * @return a read-only list of rows for each partition
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     * @throws NullPointerException if a key is null
     */
    public static <T> List<List<T>> splitByText(
            List<? extends T> rows, Function<? super T, ? extends CharSequence> key, Layout layout) {
        T[] copy = snapshot(rows);
        return splitCopy(copy, layout.partitions(), row -> layout.partition(present(key.apply(copy[row]), row)));
    }

    /**
     * Splits a list by a key of bytes.
     *
     * @param <T> the type of a row
     * @param rows the batch
     * @param key gives a row's key
     * @param layout where keys go
     * @return a read-only list of rows for each partition
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     * @throws NullPointerException if a key is null
     */
    public static <T> List<List<T>> splitByBytes(
            List<? extends T> rows, Function<? super T, byte[]> key, Layout layout) {
        T[] copy = snapshot(rows);
        return splitCopy(copy, layout.partitions(), row -> layout.partition(present(key.apply(copy[row]), row)));
    }

    /**
     * Splits a list by a UUID key.
     *
     * @param <T> the type of a row
     * @param rows the batch
     * @param key gives a row's key
     * @param layout where keys go
     * @return a read-only list of rows for each partition
     * @throws NullPointerException if a key is null
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     */
    public static <T> List<List<T>> splitByUuid(List<? extends T> rows, Function<? super T, UUID> key, Layout layout) {
        T[] copy = snapshot(rows);
        return splitCopy(copy, layout.partitions(), row -> layout.partition(present(key.apply(copy[row]), row)));
    }

    /**
     * Splits a list by an {@code int} key.
     *
     * @param <T> the type of a row
     * @param rows the batch
     * @param key gives a row's key
     * @param layout where keys go
     * @return a read-only list of rows for each partition
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     */
    public static <T> List<List<T>> splitByInt(List<? extends T> rows, ToIntFunction<? super T> key, Layout layout) {
        T[] copy = snapshot(rows);
        return splitCopy(copy, layout.partitions(), row -> layout.partition(key.applyAsInt(copy[row])));
    }

    /**
     * Splits a list by a {@code long} key. Some presets place an {@code int} and the equal {@code long} apart, so use
     * {@link #splitByInt} for those.
     *
     * @param <T> the type of a row
     * @param rows the batch
     * @param key gives a row's key
     * @param layout where keys go
     * @return a read-only list of rows for each partition
     * @throws IllegalArgumentException if the layout has more than 2^24 partitions, or refuses this type of key
     */
    public static <T> List<List<T>> splitByLong(List<? extends T> rows, ToLongFunction<? super T> key, Layout layout) {
        T[] copy = snapshot(rows);
        return splitCopy(copy, layout.partitions(), row -> layout.partition(key.applyAsLong(copy[row])));
    }

    /**
     * Splits a list by any rule, such as {@code row -> partitioner.partition(row.key(), partitions)}.
     *
     * @param <T> the type of a row
     * @param rows the batch
     * @param partition gives a row's partition
     * @param partitions the partition count
     * @return a read-only list of rows for each partition
     * @throws IllegalArgumentException if {@code partitions} is not in 1..2^24
     * @throws IndexOutOfBoundsException if a row's partition is not in {@code 0..partitions-1}
     */
    public static <T> List<List<T>> splitByPartition(
            List<? extends T> rows, ToIntFunction<? super T> partition, int partitions) {
        T[] copy = snapshot(rows);
        return splitCopy(copy, partitions, row -> partition.applyAsInt(copy[row]));
    }

    private static <T> List<List<T>> splitCopy(T[] copy, int partitions, IntUnaryOperator partitionOfRow) {
        // Not Arrays.setAll, whose one JIT profile the whole application shares.
        Consumer<int[]> placeAll = out -> {
            for (int row = 0; row < out.length; row++) {
                out[row] = partitionOfRow.applyAsInt(row);
            }
        };
        return placed(copy.length, partitions, placeAll).views(copy);
    }

    private static <K> K present(@Nullable K key, int row) {
        if (key == null) {
            throw new NullPointerException("the key of row " + row + " is null, which has no hash; splitByPartition"
                    + " with Partitioner.defaultPartitioner() places records without a key");
        }
        return key;
    }

    @SuppressWarnings("unchecked") // the array never leaves this class
    private static <T> T[] snapshot(List<? extends T> rows) {
        return (T[]) rows.toArray();
    }

    /**
     * Splits a list that has one element for each row. Later changes to the list do not affect the result, whose
     * lists share one copy of it.
     *
     * @param <T> the type of an element
     * @param column the elements, by row number
     * @return a read-only list with a read-only list, possibly empty, for each partition
     * @throws IllegalArgumentException if the list's size is not {@link #size()}
     */
    public <T> List<List<T>> split(List<? extends T> column) {
        T[] copy = snapshot(column);
        if (copy.length != size()) {
            throw new IllegalArgumentException(
                    "the list must have an element for each of " + size() + " rows, but has " + copy.length);
        }
        return views(copy);
    }

    private <T> List<List<T>> views(T[] copy) {
        return LazyList.of(partitions(), partition -> new RowList<>(copy, rows, start(partition), end(partition)));
    }

    /**
     * Returns the partition count.
     *
     * @return at least 1, counting those without rows
     */
    public int partitions() {
        return ends.length;
    }

    /**
     * Counts all rows.
     *
     * @return the size of the batch
     */
    public int size() {
        return rows.length;
    }

    /**
     * Counts a partition's rows.
     *
     * @param partition the partition
     * @return {@code end(partition) - start(partition)}
     */
    public int size(int partition) {
        return end(partition) - start(partition);
    }

    /**
     * Returns where a partition's rows start in the sorted order.
     *
     * @param partition the partition
     * @return the number of rows in lower partitions
     */
    public int start(int partition) {
        return Checks.id("partition", partition, ends.length) == 0 ? 0 : ends[partition - 1];
    }

    /**
     * Returns where a partition's rows end in the sorted order.
     *
     * @param partition the partition
     * @return one more than the position of its last row, or its start if it has none
     */
    public int end(int partition) {
        return ends[Checks.id("partition", partition, ends.length)];
    }

    /**
     * Reads the sorted order.
     *
     * @param position a position in the sorted order
     * @return the row's index in the batch
     * @throws IndexOutOfBoundsException if {@code position} is not in {@code 0..size()-1}
     */
    public int rowAt(int position) {
        return rows[Checks.id("position", position, rows.length)];
    }

    /**
     * Streams a partition's rows, without copying them.
     *
     * @param partition the partition
     * @return their indexes in the batch, ascending
     */
    public IntStream rowsOf(int partition) {
        return Arrays.stream(rows, start(partition), end(partition));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grouping that && Arrays.equals(rows, that.rows) && Arrays.equals(ends, that.ends);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(rows) + Arrays.hashCode(ends);
    }

    /**
     * Describes the grouping in a few words, however large it is.
     *
     * @return such as {@code grouping(rows=1000, partitions=12)}
     */
    @Override
    public String toString() {
        return "grouping(rows=" + size() + ", partitions=" + partitions() + ")";
    }
}
