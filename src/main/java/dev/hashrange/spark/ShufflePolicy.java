package dev.hashrange.spark;

import dev.hashrange.plan.RepartitionPlan;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** The rules of {@link ShuffleMode#AUTO}: read in place unless that could be wrong, or slower than a shuffle. */
final class ShufflePolicy {
    // The time to read rows once, as a fraction of the time to shuffle them. Measured by benchmarks/spark, rounded up.
    private static final double LOCAL_OBJECTS = 0.08;
    private static final double LOCAL_BYTES = 0.3;
    private static final double REMOTE_BYTES = 0.45;
    private static final double REMOTE_OBJECTS = 0.85;

    private ShufflePolicy() {}

    /**
     * Says why a plan should be carried out by a shuffle, if it should.
     *
     * @param partner the other side of a join, beside whose partitions the outputs will be computed
     */
    static Optional<String> reasonToShuffle(RDD<?> source, RepartitionPlan plan, @Nullable RDD<?> partner) {
        if (source.isBarrier()) {
            return Optional.of("it is part of a barrier stage, whose partition count cannot change");
        }
        // This also keeps a plan with billions of edges from being walked.
        double fanOut = (double) plan.edgeCount() / plan.from().partitions();
        if (fanOut * LOCAL_OBJECTS > 1) {
            return Optional.of(tooManyReads(fanOut));
        }
        List<Optional<CachedBlock>> blocks = CachedBlock.load(source);
        Optional<RDD<?>> step = Lineage.orderDependentStep(source);
        if (step.isPresent()) {
            return Optional.of(step.get() + " may depend on the order of its rows, and so come out differently if"
                    + " computed again; checkpoint() or localCheckpoint() would rule that out");
        }
        Reads reads = new Reads(plan);
        if (blocks.stream().allMatch(Optional::isPresent) || Lineage.isStored(source)) {
            return reasonFromCost(
                    reads,
                    blocks,
                    runners(reads, blocks, partner),
                    source.context().isLocal());
        }
        int busyCores = Math.min(plan.from().partitions(), source.context().defaultParallelism());
        if (reads.readsEachInputOnce() && plan.to().partitions() >= busyCores) {
            return Optional.empty();
        }
        return Optional.of("it is not wholly cached, and would be computed more than once or on fewer cores");
    }

    /** The executors on which each output will be computed, as far as is known. */
    private static IntFunction<List<String>> runners(
            Reads reads, List<Optional<CachedBlock>> blocks, @Nullable RDD<?> partner) {
        return partner == null ? output -> reads.nearest(output, holders(blocks)) : holders(CachedBlock.load(partner));
    }

    private static IntFunction<List<String>> holders(List<Optional<CachedBlock>> blocks) {
        return partition -> blocks.get(partition).map(CachedBlock::executors).orElse(List.of());
    }

    private static Optional<String> reasonFromCost(
            Reads reads, List<Optional<CachedBlock>> blocks, IntFunction<List<String>> runners, boolean oneJvm) {
        double amplification = 0;
        double cost = 0;
        for (int output = 0; output < reads.to().partitions(); output++) {
            List<String> runner = runners.apply(output);
            for (int input : reads.inputsOf(output)) {
                amplification += reads.sizeOf(input);
                cost += reads.sizeOf(input)
                        * blocks.get(input)
                                .map(block -> costOf(block, oneJvm || !Collections.disjoint(block.executors(), runner)))
                                .orElse(LOCAL_BYTES);
            }
        }
        return cost > 1 ? Optional.of(tooManyReads(amplification)) : Optional.empty();
    }

    private static double costOf(CachedBlock block, boolean isLocal) {
        if (block.isObjects()) {
            return isLocal ? LOCAL_OBJECTS : REMOTE_OBJECTS;
        }
        return isLocal ? LOCAL_BYTES : REMOTE_BYTES;
    }

    private static String tooManyReads(double amplification) {
        return String.format(
                Locale.ROOT, "reading each row %.1f times, as and where it is stored, would be slower", amplification);
    }
}
