package dev.hashrange.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hashrange.Partitioner;
import dev.hashrange.RoundRobinPartitioner;
import dev.hashrange.compat.Preset;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.RangeTable;
import dev.hashrange.layout.Scheme;
import java.util.AbstractSequentialList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ListIterator;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GroupingTest {
    private static final Layout FOUR = Scheme.HASH_RANGE.layout(4);

    private static List<Integer> rowNumbers(int size) {
        return IntStream.range(0, size).boxed().toList();
    }

    /** The oracle: one scan of all rows for each partition. */
    private static List<List<Integer>> filtered(int size, int partitions, IntUnaryOperator partitionOfRow) {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> rowNumbers(size).stream()
                        .filter(row -> partitionOfRow.applyAsInt(row) == partition)
                        .toList())
                .toList();
    }

    @Property(tries = 200, seed = "1")
    void everyViewAgreesWithFiltering(
            @ForAll @IntRange(max = 100) int size,
            @ForAll @IntRange(min = 1, max = 20) int partitions,
            @ForAll long seed) {
        int[] partitionOfRow = new Random(seed).ints(size, 0, partitions).toArray();
        List<List<Integer>> expected = filtered(size, partitions, row -> partitionOfRow[row]);

        Grouping grouping = Grouping.of(partitionOfRow, partitions);

        assertThat(grouping.size()).isEqualTo(size);
        assertThat(grouping.partitions()).isEqualTo(partitions);
        assertThat(grouping.split(rowNumbers(size))).isEqualTo(expected);
        int position = 0;
        for (int partition = 0; partition < partitions; partition++) {
            assertThat(grouping.rowsOf(partition).boxed().toList()).isEqualTo(expected.get(partition));
            assertThat(grouping.start(partition)).isEqualTo(position);
            for (int row : expected.get(partition)) {
                assertThat(grouping.rowAt(position++)).isEqualTo(row);
            }
            assertThat(grouping.end(partition)).isEqualTo(position);
        }
    }

    static Stream<Layout> layouts() {
        return Stream.of(
                Scheme.HASH_RANGE.layout(7),
                Scheme.ABS_MODULUS.narrowLayout(5, 4),
                RangeTable.even(3).resize(8).merge(2, 5),
                Preset.SPARK_SQL.layout(6));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void keysGoWhereTheLayoutPlacesThem(Layout layout) {
        int[] ints = new Random(2).ints(200, -40, 40).toArray();
        long[] longs = Arrays.stream(ints).asLongStream().toArray();
        String[] texts = Arrays.stream(ints).mapToObj(i -> "é" + i).toArray(String[]::new);
        byte[][] bytes = Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
        List<Integer> rows = rowNumbers(ints.length);
        int partitions = layout.partitions();

        assertThat(filtered(rows.size(), partitions, row -> layout.partition(ints[row])))
                .isEqualTo(Grouping.ofKeys(ints, layout).split(rows))
                .isEqualTo(Grouping.splitByPartition(rows, row -> layout.partition(ints[row]), partitions));
        Layout kafka = Preset.KAFKA_JAVA.layout(partitions); // which tells an int from the equal long
        assertThat(filtered(rows.size(), partitions, row -> kafka.partition(ints[row])))
                .isEqualTo(Grouping.splitByInt(rows, row -> ints[row], kafka));
        assertThat(filtered(rows.size(), partitions, row -> kafka.partition(new UUID(row, longs[row]))))
                .isEqualTo(Grouping.splitByUuid(rows, row -> new UUID(row, longs[row]), kafka));
        assertThat(filtered(rows.size(), partitions, row -> layout.partition(longs[row])))
                .isEqualTo(Grouping.ofKeys(longs, layout).split(rows))
                .isEqualTo(Grouping.splitByLong(rows, row -> longs[row], layout));
        assertThat(filtered(rows.size(), partitions, row -> layout.partition(texts[row])))
                .isEqualTo(Grouping.ofKeys(texts, layout).split(rows))
                .isEqualTo(Grouping.splitByText(rows, row -> texts[row], layout));
        assertThat(filtered(rows.size(), partitions, row -> layout.partition(bytes[row])))
                .isEqualTo(Grouping.ofKeys(bytes, layout).split(rows))
                .isEqualTo(Grouping.splitByBytes(rows, row -> bytes[row], layout));
    }

    @Test
    void asksAPartitionerOncePerRowInOrderAndNotAtAllForABadCount() {
        RoundRobinPartitioner rotation = Partitioner.roundRobinFrom(0);
        List<String> rows = List.of("a", "b", "c", "d", "e");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grouping.splitByPartition(rows, row -> rotation.next(3), 0));
        assertThat(Grouping.splitByPartition(rows, row -> rotation.next(3), 3))
                .containsExactly(List.of("a", "d"), List.of("b", "e"), List.of("c"));
    }

    @Test
    void walksASequentialListOnce() {
        List<Integer> seeks = new ArrayList<>();
        List<Integer> numbers = rowNumbers(50);
        List<Integer> sequential = new AbstractSequentialList<>() {
            @Override
            public ListIterator<Integer> listIterator(int index) {
                seeks.add(index);
                return numbers.listIterator(index);
            }

            @Override
            public int size() {
                return numbers.size();
            }
        };

        assertThat(Grouping.splitByLong(sequential, row -> row, FOUR)).isEqualTo(filtered(50, 4, FOUR::partition));
        assertThat(seeks).containsExactly(0);
    }

    @Test
    void isImmutableAndDetachedFromItsInput() {
        int[] partitionOfRow = {1, 0, 1};
        List<String> rows = Arrays.asList("a", null, "c");
        Grouping grouping = Grouping.of(partitionOfRow, 2);
        List<List<String>> split = grouping.split(rows);
        assertThat(partitionOfRow).containsExactly(1, 0, 1);

        partitionOfRow[0] = 0;
        rows.set(0, "changed");

        assertThat(grouping.rowsOf(1)).containsExactly(0, 2);
        assertThat(split).containsExactly(Arrays.asList((String) null), List.of("a", "c"));
        assertThatThrownBy(() -> split.get(1).set(0, "x")).isInstanceOf(UnsupportedOperationException.class);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> split.get(0).get(1));
    }

    @Test
    void isAValue() {
        Grouping grouping = Grouping.of(new int[] {1, 0, 1}, 2);
        Grouping same = Grouping.of(new int[] {1, 0, 1}, 2);

        assertThat(grouping).isEqualTo(same).hasSameHashCodeAs(same).hasToString("grouping(rows=3, partitions=2)");
        for (Object other : List.of(Grouping.of(new int[] {1, 1, 0}, 2), Grouping.of(new int[] {1, 0, 1}, 3), "")) {
            assertThat(grouping).isNotEqualTo(other).doesNotHaveSameHashCodeAs(other);
        }
    }

    @Test
    void takesUpToItsLimitOfPartitions() {
        int limit = 1 << 24;
        assertThat(Grouping.of(new int[] {limit - 1, 0}, limit).rowsOf(limit - 1))
                .containsExactly(0);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grouping.of(new int[0], limit + 1))
                .withMessage("a grouping's partitions must be in 1..16777216, but was 16777217");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grouping.ofKeys(new long[1], Scheme.HASH_RANGE.layout(Integer.MAX_VALUE)))
                .withMessageContaining("2147483647");
    }

    @Test
    void namesTheRowThatItRefuses() {
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> Grouping.of(new int[] {0, 2, 3}, 3))
                .withMessage("the partition of row 2 must be in 0..2, but was 3");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> Grouping.splitByPartition(List.of(0, -1), row -> row, 3))
                .withMessage("the partition of row 1 must be in 0..2, but was -1");
        assertThatNullPointerException()
                .isThrownBy(() -> Grouping.splitByText(Arrays.asList("a", null), row -> row, FOUR))
                .withMessageContainingAll("row 1", "defaultPartitioner()");
        assertThatNullPointerException()
                .isThrownBy(() -> Grouping.splitByBytes(List.of("a"), row -> null, FOUR))
                .withMessageContaining("row 0");
        assertThatNullPointerException()
                .isThrownBy(() -> Grouping.ofKeys(new String[] {"a", null}, FOUR))
                .withMessageContaining("keys[1]");
    }

    @Test
    void refusesReadsOutOfBounds() {
        Grouping grouping = Grouping.of(new int[] {1, 0, 1}, 2);

        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> grouping.start(2))
                .withMessage("partition must be in 0..1, but was 2");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> grouping.end(-1))
                .withMessage("partition must be in 0..1, but was -1");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> grouping.rowAt(3))
                .withMessage("position must be in 0..2, but was 3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> grouping.split(List.of("a", "b")))
                .withMessage("the list must have an element for each of 3 rows, but has 2");
    }
}
