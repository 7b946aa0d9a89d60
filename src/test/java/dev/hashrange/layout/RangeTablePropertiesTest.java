package dev.hashrange.layout;

import static dev.hashrange.layout.Tables.SPACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Each property starts from a table that a random chain of changes has led to. */
class RangeTablePropertiesTest {
    @Property(seed = "1", tries = 400)
    void everyHashHasOneOwnerAndTextRoundTrips(@ForAll long seed) {
        Random random = new Random(seed);
        RangeTable table = Tables.random(random);
        TreeMap<Long, HashInterval> byStart = new TreeMap<>();
        for (int partition = 0; partition < table.partitions(); partition++) {
            List<HashInterval> intervals = table.intervalsOf(partition);
            assertThat(table.hashCount(partition))
                    .isEqualTo(intervals.stream().mapToLong(HashInterval::size).sum());
            long previousEnd = -1;
            for (HashInterval interval : intervals) {
                assertThat(interval.start()).isGreaterThan(previousEnd);
                assertThat(byStart.put(interval.start(), interval)).isNull();
                for (long hash : new long[] {
                    interval.start(), interval.start() + random.nextLong(interval.size()), interval.end() - 1
                }) {
                    assertThat(table.partitionOfHash((int) hash)).isEqualTo(partition);
                    assertThat(table.intervalAt((int) hash)).isEqualTo(interval);
                }
                previousEnd = interval.end();
            }
        }
        long covered = 0;
        for (HashInterval interval : byStart.values()) {
            assertThat(interval.start()).isEqualTo(covered);
            covered = interval.end();
        }
        assertThat(covered).isEqualTo(SPACE);
        assertThat(table.intervalCount()).isEqualTo(byStart.size());
        assertThat(RangeTable.parse(table.toText())).isEqualTo(table);
    }

    @Property(seed = "2", tries = 600)
    void resizeIsEvenAndMovesTheLeast(@ForAll long seed, @ForAll @IntRange(min = 1, max = 50) int count) {
        RangeTable before = Tables.random(new Random(seed));
        double[] equal = new double[count];
        Arrays.fill(equal, 0.1);
        RangeTable after = before.resize(count);
        assertSharesByLeastMovement(before, after, equal);
        assertThat(after).isEqualTo(before.withWeights(equal)).isEqualTo(after.resize(count));
        assertThat(after.intervalCount()).isLessThan(before.intervalCount() + Math.max(count, before.partitions()));
    }

    @Property(seed = "3", tries = 600)
    void withWeightsReachesItsSharesAndMovesTheLeast(@ForAll long seed) {
        Random random = new Random(seed);
        RangeTable before = Tables.random(random);
        double[] weights = Tables.weights(random);
        assertSharesByLeastMovement(before, before.withWeights(weights), weights);
        RangeTable fresh = RangeTable.weighted(weights);
        assertSharesByLeastMovement(fresh, fresh, weights);
        assertThat(fresh.withWeights(weights)).isEqualTo(fresh);
    }

    private static void assertSharesByLeastMovement(RangeTable before, RangeTable after, double[] weights) {
        assertThat(after.partitions()).isEqualTo(weights.length);
        BigDecimal total = Arrays.stream(weights).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        long canStay = 0;
        long spare = SPACE;
        long couldKeepASpare = 0;
        for (int partition = 0; partition < weights.length; partition++) {
            BigDecimal scaled = new BigDecimal(weights[partition]).multiply(BigDecimal.valueOf(SPACE));
            long floor = scaled.divide(total, 0, RoundingMode.FLOOR).longValueExact();
            long ceiling = scaled.divide(total, 0, RoundingMode.CEILING).longValueExact();
            assertThat(after.hashCount(partition)).isBetween(floor, ceiling);
            long held = partition < before.partitions() ? before.hashCount(partition) : 0;
            canStay += Math.min(held, floor);
            couldKeepASpare += held > floor ? ceiling - floor : 0;
            spare -= floor;
        }
        assertThat(count(before, after, (from, to) -> from == to ? 1 : 0))
                .isEqualTo(canStay + Math.min(spare, couldKeepASpare));
    }

    @Property(seed = "4", tries = 300)
    void splitMovesTheUpperHalfOfOnePartition(@ForAll long seed) {
        Random random = new Random(seed);
        RangeTable before = Tables.random(random);
        int partition = random.nextInt(before.partitions());
        int added = before.partitions();
        RangeTable after = before.split(partition);
        assertThat(after.partitions()).isEqualTo(added + 1);
        assertThat(count(before, after, (from, to) -> from != to ? 1 : 0))
                .isEqualTo(count(before, after, (from, to) -> from == partition && to == added ? 1 : 0))
                .isEqualTo(before.hashCount(partition) / 2);
        for (HashInterval moved : after.intervalsOf(added)) {
            assertThat(after.intervalsOf(partition)).allMatch(kept -> kept.end() <= moved.start());
        }
        assertThat(after.merge(added, partition)).isEqualTo(before.withPartitions(added + 1));
    }

    @Property(seed = "5", tries = 300)
    void assigningChangesJustThoseIntervals(@ForAll long seed) {
        Random random = new Random(seed);
        RangeTable before = Tables.random(random);
        int owner = random.nextInt(before.partitions() + 1);
        List<HashInterval> intervals =
                List.of(Tables.interval(random), Tables.interval(random), Tables.interval(random));
        RangeTable after = before.assignAll(intervals, owner);
        assertThat(after.partitions()).isEqualTo(Math.max(before.partitions(), owner + 1));
        NavigableSet<Long> bounds = bounds(before, after);
        intervals.forEach(interval -> bounds.addAll(List.of(interval.start(), interval.end())));
        for (long hash : bounds.headSet(SPACE)) {
            boolean assigned = intervals.stream().anyMatch(interval -> interval.contains((int) hash));
            assertThat(after.partitionOfHash((int) hash))
                    .isEqualTo(assigned ? owner : before.partitionOfHash((int) hash));
        }
    }

    /** Sums a function of each hash's old and new owner over the whole space. */
    private static long count(RangeTable before, RangeTable after, LongBinaryOperator perHash) {
        long total = 0;
        long start = 0;
        for (long end : bounds(before, after)) {
            total += (end - start)
                    * perHash.applyAsLong(before.partitionOfHash((int) start), after.partitionOfHash((int) start));
            start = end;
        }
        return total;
    }

    private static NavigableSet<Long> bounds(RangeTable... tables) {
        TreeSet<Long> bounds = new TreeSet<>(List.of(0L));
        for (RangeTable table : tables) {
            IntStream.range(0, table.partitions())
                    .forEach(p -> table.intervalsOf(p).forEach(interval -> bounds.add(interval.end())));
        }
        return bounds;
    }
}
