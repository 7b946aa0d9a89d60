package dev.hashrange.layout;

import static dev.hashrange.hash.HashFunction.crc32;
import static dev.hashrange.layout.Scheme.HASH_MODULUS;
import static dev.hashrange.layout.Scheme.HASH_RANGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.IntMath;
import dev.hashrange.plan.RepartitionPlan;
import dev.hashrange.plan.Transfer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RangeTableTest {
    private static final RangeTable TWELVE = RangeTable.even(12);

    private static long movingEdges(RangeTable from, RangeTable to) {
        return RepartitionPlan.between(from, to)
                .transfers()
                .filter(Transfer::moves)
                .count();
    }

    @ParameterizedTest
    @CsvSource({"13, 0.923, 156, 0.500, 0.077", "16, 0.750, 48, 0.875, 0.250", "24, 0.500, 24, 0.958, 0.500"})
    void growingFromTwelve(int count, double byModulus, int modulusEdges, double byRanges, double byTable) {
        assertThat(RepartitionPlan.of(HASH_MODULUS, 12, count).movedFraction()).isCloseTo(byModulus, within(5e-4));
        assertThat(RepartitionPlan.of(HASH_MODULUS, 12, count).edgeCount()).isEqualTo(modulusEdges);
        assertThat(RepartitionPlan.of(HASH_RANGE, 12, count).movedFraction()).isCloseTo(byRanges, within(5e-4));
        assertThat(RepartitionPlan.of(HASH_RANGE, 12, count).edgeCount()).isEqualTo(24);
        RangeTable grown = TWELVE.resize(count);
        assertThat(RepartitionPlan.between(TWELVE, grown).movedFraction())
                .isCloseTo(byTable, within(5e-4))
                .isCloseTo(1 - 12.0 / count, within(1e-8));
        assertThat(movingEdges(TWELVE, grown)).isEqualTo(12);
        assertThat(grown.resize(12)).isEqualTo(TWELVE);
    }

    @Test
    void growingOrHalvingEqualRangesLeavesNoSlivers() {
        for (int n = 1; n <= 40; n++) {
            RangeTable table = RangeTable.even(n);
            for (int m = n + 1; m <= 64; m++) {
                assertThat(movingEdges(table, table.resize(m)))
                        .as("%d to %d", n, m)
                        .isEqualTo(m - IntMath.gcd(n, m));
            }
            assertThat(movingEdges(
                            RangeTable.even(2 * n), RangeTable.even(2 * n).resize(n)))
                    .isEqualTo(n);
        }
    }

    @Test
    void spareHashesGoToSettledPartitionsWhenNoOtherCanTakeThem() {
        long sixth = (1L << 32) / 6;
        RangeTable table = RangeTable.weighted(new double[] {sixth, sixth, sixth, sixth, sixth, sixth, 4})
                .resize(6);
        assertThat(IntStream.range(0, 6).mapToLong(p -> table.hashCount(p) - sixth))
                .containsExactly(0L, 0L, 1L, 1L, 1L, 1L);
    }

    @Test
    void aPartitionThatAlreadyHasItsShareIsLeftAlone() {
        double[] weights = {2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2};
        RangeTable before = RangeTable.weighted(weights);
        System.arraycopy(new double[] {1, 3}, 0, weights, 0, 2);
        System.arraycopy(new double[] {1, 3}, 0, weights, 11, 2);
        assertThat(movingEdges(before, before.withWeights(weights))).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"10, 30", "16, 73", "64, 1191", "100, 2908"})
    void growingOneAtATimeFragmentsAsDocumented(int count, int intervals) {
        RangeTable table = RangeTable.even(1);
        for (int n = 2; n <= count; n++) {
            table = table.resize(n);
        }
        assertThat(table.intervalCount()).isEqualTo(intervals);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 49, 5000, 300_000})
    void evenPlacesHashesAsHashRangeDoes(int n) {
        RangeTable table = RangeTable.even(n);
        assertThat(IntStream.concat(IntStream.of(0, -1), new Random(n).ints(20_000)))
                .allMatch(hash -> table.partitionOfHash(hash) == HASH_RANGE.partition(hash, n));
        double[] equal = new double[n];
        Arrays.fill(equal, 0.3);
        assertThat(RangeTable.weighted(equal)).isEqualTo(table).isEqualTo(RangeTable.of(HASH_RANGE.layout(n)));
    }

    @Test
    void lookupsAreRightWhereIntervalsCrowdTogether() {
        List<HashInterval> odd = IntStream.range(0, 5000)
                .mapToObj(i -> new HashInterval(2L * i + 1, 2L * i + 2))
                .toList();
        RangeTable table = RangeTable.even(1).assignAll(odd, 1);
        assertThat(IntStream.range(0, 10_100))
                .allMatch(hash -> table.partitionOfHash(hash) == (hash < 10_000 ? hash % 2 : 0));
    }

    @Test
    void weightsOfAnyMagnitudeAreExact() {
        for (double unit : new double[] {Double.MIN_VALUE, Double.MIN_NORMAL / 2, 1, Double.MAX_VALUE / 4}) {
            RangeTable table = RangeTable.weighted(new double[] {unit, 0, 2 * unit, -0.0, unit}, crc32());
            assertThat(IntStream.range(0, 5).mapToLong(table::hashCount))
                    .containsExactly(1L << 30, 0L, 1L << 31, 0L, 1L << 30);
            assertThat(table.resize(2).split(0).hashFunction()).isEqualTo(crc32());
        }
    }

    @Test
    void badWeightsAreNamed() {
        for (double bad : new double[] {-1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TWELVE.withWeights(new double[] {1, bad}))
                    .withMessage("weights[1] must be finite and not negative, but was " + bad);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RangeTable.weighted(new double[2]))
                .withMessageContaining("above 0");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RangeTable.weighted(new double[0]))
                .withMessageContaining("was 0");
    }

    @Test
    void badCountsAndIdsAreNamed() {
        for (int n : new int[] {0, (1 << 24) + 1}) {
            String message = "a table's partitions must be in 1..16777216, but was " + n;
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> RangeTable.even(n))
                    .withMessage(message);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TWELVE.resize(n))
                    .withMessage(message);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TWELVE.withPartitions(n))
                    .withMessage(message);
        }
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> TWELVE.split(12))
                .withMessage("partition must be in 0..11, but was 12");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> TWELVE.intervalsOf(-1))
                .withMessageContaining("was -1");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> TWELVE.intervalsOf(0).get(1));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> TWELVE.merge(12, 0))
                .withMessageStartingWith("source");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> TWELVE.merge(0, 12))
                .withMessageStartingWith("target");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> TWELVE.assign(new HashInterval(0, 1), 13))
                .withMessage("partition must be in 0..12, but was 13");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TWELVE.merge(3, 3))
                .withMessageContaining("both were 3");
    }

    @Test
    void manyOwnersCanBeAssignedInOneStep() {
        HashInterval low = new HashInterval(5, 1L << 30);
        HashInterval high = new HashInterval(1L << 30, 1L << 31);
        assertThat(TWELVE.assignAll(Map.of(high, 1, low, 11)))
                .isEqualTo(TWELVE.assign(low, 11).assign(high, 1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> TWELVE.assignAll(Map.of(low, 12)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TWELVE.assignAll(Map.of(low, 1, new HashInterval(0, 6), 2)))
                .withMessage("intervals 00000000-00000006 and 00000005-40000000 overlap");
    }

    @Test
    void onlyEmptyPartitionsCanBeDropped() {
        RangeTable merged = TWELVE.merge(11, 0);
        assertThat(merged.partitions()).isEqualTo(12);
        assertThat(merged.withPartitions(11).withPartitions(12)).isEqualTo(merged);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> merged.withPartitions(10))
                .withMessageContaining("partition 10 owns hashes");
    }
}
