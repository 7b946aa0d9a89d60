package dev.hashrange.plan;

import dev.hashrange.layout.HashInterval;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.RangeTable;
import dev.hashrange.layout.Scheme;
import dev.hashrange.layout.Tables;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class PlanPropertiesTest {
    @Property(seed = "1", tries = 250)
    void everyPairOfSchemesMatchesACountOfEachHash(
            @ForAll @IntRange(min = 1, max = 11) int bits,
            @ForAll @IntRange(min = 1, max = 48) int inputs,
            @ForAll @IntRange(min = 1, max = 48) int outputs) {
        for (Scheme first : Scheme.values()) {
            for (Scheme second : Scheme.values()) {
                Layout from = first.narrowLayout(inputs, bits);
                Layout to = second.narrowLayout(outputs, bits);
                PlanOracle oracle = new PlanOracle(from, to);
                for (int hash = 0; hash < 1 << bits; hash++) {
                    oracle.add(from.partitionOfHash(hash), to.partitionOfHash(hash), 1);
                }
                oracle.assertMatches(RepartitionPlan.between(from, to));
            }
        }
    }

    @Property(seed = "2", tries = 300)
    void aTableAndAnyLayoutMatchACountOfEachStretch(@ForAll long seed) {
        Random random = new Random(seed);
        RangeTable table = Tables.random(random);
        int kind = random.nextInt(7);
        Layout other = kind < 5
                ? List.of(Scheme.values()).get(kind).layout(1 + random.nextInt(40))
                : kind == 5 ? Tables.random(random) : Tables.changed(table, random);
        countByStretches(table, other).assertMatches(RepartitionPlan.between(table, other));
        countByStretches(other, table).assertMatches(RepartitionPlan.between(other, table));
    }

    @Property(seed = "3", tries = 60)
    void fullWidthSchemesMatchACountOfEachStretch(
            @ForAll Scheme first,
            @ForAll Scheme second,
            @ForAll @IntRange(min = 1, max = 30) int inputs,
            @ForAll @IntRange(min = 1, max = 30) int outputs) {
        Layout from = first.layout(inputs);
        Layout to = second.layout(outputs);
        countByStretches(from, to).assertMatches(RepartitionPlan.between(from, to));
    }

    /** Between two boundaries, on one side of the sign bit, both layouts repeat every {@code n * m} hashes. */
    private static PlanOracle countByStretches(Layout from, Layout to) {
        TreeSet<Long> ends = new TreeSet<>(List.of(Tables.SPACE / 2, Tables.SPACE));
        long period = 1;
        for (Layout layout : List.of(from, to)) {
            if (layout.toText().endsWith("modulus")) {
                period *= layout.partitions();
            } else {
                IntStream.range(0, layout.partitions())
                        .mapToObj(RangeTable.of(layout)::intervalsOf)
                        .flatMap(List::stream)
                        .map(HashInterval::end)
                        .forEach(ends::add);
            }
        }
        PlanOracle oracle = new PlanOracle(from, to);
        long start = 0;
        for (long end : ends) {
            for (long hash = start; hash < Math.min(end, start + period); hash++) {
                oracle.add(
                        from.partitionOfHash((int) hash),
                        to.partitionOfHash((int) hash),
                        (end - 1 - hash) / period + 1);
            }
            start = end;
        }
        return oracle;
    }
}
