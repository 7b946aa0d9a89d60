package dev.hashrange.spark;

import dev.hashrange.layout.Layout;
import dev.hashrange.plan.RepartitionPlan;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Which inputs each output of a repartition reads: those of its plan, and the few that a plan knows nothing of. */
final class Reads {
    private final RepartitionPlan plan;
    private final double hashes;

    Reads(RepartitionPlan plan) {
        this.plan = plan;
        this.hashes = IntStream.range(0, from().partitions())
                .mapToLong(from()::hashCount)
                .sum();
    }

    Layout from() {
        return plan.from();
    }

    Layout to() {
        return plan.to();
    }

    /** In ascending order. */
    int[] inputsOf(int output) {
        // Null keys have no hash, so no edge need carry them. And an input that owns no hash has no edge at all, yet
        // someone must see that it is as empty as it should be.
        IntStream unplanned = IntStream.iterate(
                        output, input -> input < from().partitions(), input -> input + to().partitions())
                .filter(input -> input == SparkPartitioner.NULL_KEY_PARTITION || from().hashCount(input) == 0);
        return IntStream.concat(Arrays.stream(plan.inputsOf(output)), unplanned)
                .sorted()
                .distinct()
                .toArray();
    }

    /** The share of all rows that an input is expected to hold. */
    double sizeOf(int input) {
        return from().hashCount(input) / hashes;
    }

    /** The executors from which an output has the least to fetch; none if none holds any of its inputs. */
    List<String> nearest(int output, IntFunction<List<String>> holdersOf) {
        Map<String, Double> scores = new LinkedHashMap<>();
        for (int input : inputsOf(output)) {
            // A remote input is fetched whole. The overlap parts equal inputs, which keeps the load even.
            double score = sizeOf(input) + plan.share(input, output) / 1024;
            holdersOf.apply(input).forEach(executor -> scores.merge(executor, score, Double::sum));
        }
        double best = scores.values().stream().reduce(0.0, Math::max);
        return scores.entrySet().stream()
                .filter(entry -> entry.getValue() == best)
                .map(Map.Entry::getKey)
                .toList();
    }
}
