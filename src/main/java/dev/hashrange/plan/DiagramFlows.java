package dev.hashrange.plan;

import dev.hashrange.hash.HashFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** What goes from each row of inputs to each row of outputs: counted where that is quick, and sampled elsewhere. */
final class DiagramFlows {
    static final int SAMPLES = 1 << 20;

    // Each limit is about a second of work, or two for tables whose owners are scattered at random.
    private static final int MAX_RUNS = 1 << 23;
    private static final int MAX_SUMMARIZED = 1 << 22;
    private static final int MAX_LISTED = 1 << 20;

    /** Keys that go from an input row to an output row. Two bundles may have one flow that moves and one that stays. */
    record Flow(int input, int output, boolean moves, double share) {}

    final RepartitionPlan plan;
    final DiagramSide from;
    final DiagramSide to;

    /** Those with a share above 0, by input row and then by output row. */
    final List<Flow> all;

    /** Absent if the layouts are too large to count them. */
    final OptionalLong edges;

    final boolean sampled;
    final double moved;
    final boolean movedIsSampled;

    DiagramFlows(RepartitionPlan plan) {
        this.plan = plan;
        this.from = DiagramSide.of(plan.from());
        this.to = DiagramSide.of(plan.to());
        this.edges =
                from.size() + to.size() <= MAX_SUMMARIZED ? OptionalLong.of(plan.edgeCount()) : OptionalLong.empty();
        Tally tally = new Tally();
        boolean fewRuns = plan.isExact() && runs() <= MAX_RUNS;
        this.sampled = !fewRuns && (edges.isEmpty() || listingCost() > MAX_LISTED);
        if (fewRuns) {
            sweep(tally);
        } else if (sampled) {
            sample(tally);
        } else {
            plan.transfers().forEach(edge -> tally.add(edge.input(), edge.output(), edge.share()));
        }
        this.all = tally.flows();
        this.movedIsSampled = sampled && edges.isEmpty();
        this.moved = sampled && !movedIsSampled ? plan.movedFraction() : 1 - share(flow -> !flow.moves());
    }

    double share(Predicate<Flow> which) {
        return all.stream().filter(which).mapToDouble(Flow::share).sum();
    }

    boolean isBundled() {
        return from.bundle() > 1 || to.bundle() > 1;
    }

    boolean hasModulus() {
        return from.side().isModulus() || to.side().isModulus();
    }

    private long runs() {
        long space = from.side().space();
        return hasModulus() ? space : Math.min(space, from.size() + to.size());
    }

    /** An exact share walks the intervals of its input and its output, so each interval may meet every partner. */
    private long listingCost() {
        long walks = from.intervals() * to.side().partitions()
                + to.intervals() * from.side().partitions();
        return plan.edgeCount() + (plan.isExact() ? walks : 0);
    }

    private void sweep(Tally tally) {
        long space = from.side().space();
        long inputEnd = 0;
        long outputEnd = 0;
        for (long hash = 0; hash < space; ) {
            inputEnd = inputEnd == hash ? from.endOfRun(hash) : inputEnd;
            outputEnd = outputEnd == hash ? to.endOfRun(hash) : outputEnd;
            long end = Math.min(inputEnd, outputEnd);
            tally.add(from.side().ownerOf(hash), to.side().ownerOf(hash), (double) (end - hash) / space);
            hash = end;
        }
    }

    /** Takes one hash from each equal slice of the space, at a scrambled offset so as not to keep step with a modulus. */
    private void sample(Tally tally) {
        HashFunction scramble = HashFunction.murmur3();
        long slice = from.side().space() / SAMPLES;
        for (int i = 0; i < SAMPLES; i++) {
            long hash = i * slice + Math.floorMod(scramble.hash(i), slice);
            long newHash = plan.isExact() ? hash : scramble.hash(~i);
            tally.add(from.side().ownerOf(hash), to.side().ownerOf(newHash), 1.0 / SAMPLES);
        }
    }

    private final class Tally {
        private final double[][] staying = new double[from.rows()][to.rows()];
        private final double[][] moving = new double[from.rows()][to.rows()];

        void add(int input, int output, double share) {
            (input == output ? staying : moving)[from.rowOf(input)][to.rowOf(output)] += share;
        }

        List<Flow> flows() {
            List<Flow> flows = new ArrayList<>();
            for (int input = 0; input < from.rows(); input++) {
                for (int output = 0; output < to.rows(); output++) {
                    flows.add(new Flow(input, output, false, staying[input][output]));
                    flows.add(new Flow(input, output, true, moving[input][output]));
                }
            }
            return flows.stream().filter(flow -> flow.share() > 0).toList();
        }
    }
}
