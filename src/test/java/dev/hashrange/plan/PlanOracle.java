package dev.hashrange.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hashrange.layout.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Derives everything that a plan says from a plain matrix of hash counts, and compares. */
final class PlanOracle {
    private final long[][] counts;
    private final int inputs;
    private final int outputs;

    PlanOracle(Layout from, Layout to) {
        inputs = from.partitions();
        outputs = to.partitions();
        counts = new long[inputs][outputs];
    }

    void add(int input, int output, long hashes) {
        counts[input][output] += hashes;
    }

    private int[] inputsOf(int output) {
        return IntStream.range(0, inputs)
                .filter(input -> counts[input][output] > 0)
                .toArray();
    }

    private int[] outputsOf(int input) {
        return IntStream.range(0, outputs)
                .filter(output -> counts[input][output] > 0)
                .toArray();
    }

    void assertMatches(RepartitionPlan plan) {
        String name = plan.from().toText() + " to " + plan.to().toText();
        double space =
                (double) Arrays.stream(counts).flatMapToLong(Arrays::stream).sum();
        List<List<Object>> transfers = new ArrayList<>();
        for (int output = 0; output < outputs; output++) {
            assertThat(plan.inputsOf(output)).as(name).isEqualTo(inputsOf(output));
            for (int input : inputsOf(output)) {
                transfers.add(List.of(
                        input, output, counts[input][output] / space, input != output, outputsOf(input).length == 1));
            }
        }
        for (int input = 0; input < inputs; input++) {
            int row = input;
            assertThat(plan.outputsOf(input)).as(name).isEqualTo(outputsOf(input));
            assertThat(IntStream.range(0, outputs)
                            .mapToLong(output -> plan.hashCount(row, output))
                            .toArray())
                    .as(name)
                    .isEqualTo(counts[input]);
        }
        assertThat(plan.transfers()
                        .map(t -> List.<Object>of(t.input(), t.output(), t.share(), t.moves(), t.isWholeInput()))
                        .toList())
                .as(name)
                .isEqualTo(transfers);
        assertThat(plan.edgeCount()).as(name).isEqualTo(transfers.size());
        assertThat(plan.maxFanIn())
                .as(name)
                .isEqualTo(IntStream.range(0, outputs)
                        .map(p -> inputsOf(p).length)
                        .max()
                        .orElseThrow());
        assertThat(plan.maxFanOut())
                .as(name)
                .isEqualTo(IntStream.range(0, inputs)
                        .map(p -> outputsOf(p).length)
                        .max()
                        .orElseThrow());
        long staying = IntStream.range(0, Math.min(inputs, outputs))
                .mapToLong(p -> counts[p][p])
                .sum();
        assertThat(plan.movedFraction()).as(name).isEqualTo(1 - staying / space);
        assertThat(plan.independentGroups()).as(name).isEqualTo(groups());
        assertThat(plan.isExact()).isTrue();
    }

    /** Spreads the lowest label along edges until nothing changes. */
    private List<RepartitionPlan.Group> groups() {
        int[] label = IntStream.range(0, inputs + outputs).toArray();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int input = 0; input < inputs; input++) {
                for (int output : outputsOf(input)) {
                    changed |= label[input] != label[inputs + output];
                    label[input] = Math.min(label[input], label[inputs + output]);
                    label[inputs + output] = label[input];
                }
            }
        }
        return Arrays.stream(label)
                .distinct()
                .mapToObj(group -> new RepartitionPlan.Group(
                        IntStream.range(0, inputs)
                                .filter(p -> label[p] == group)
                                .toArray(),
                        IntStream.range(0, outputs)
                                .filter(p -> label[inputs + p] == group)
                                .toArray()))
                .toList();
    }
}
