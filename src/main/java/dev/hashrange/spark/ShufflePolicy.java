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
    // The time to read rows once, as a fraction of the time to shuffle them. Estimated from benchmarks/spark.
    private static final double LOCAL_OBJECTS = 0.12;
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
        if (!blocks.stream().allMatch(Optional::isPresent) && !Lineage.isStored(source)) {
            return Optional.of("it is not wholly cached, so every reader would run the code that computes it");
        }
        Optional<RDD<?>> step = Lineage.unrepeatableStep(source);
        if (step.isPresent()) {
            return Optional.of(step.get() + " could come out differently if its cache were lost and it were computed"
                    + " again; checkpoint() or localCheckpoint() would rule that out");
        }
        Reads reads = new Reads(plan);
        return reasonFromCost(
                reads, blocks, runners(reads, blocks, partner), source.context().isLocal());
    }

    /** The executors on which each output will be computed. Only its own inputs count if its partner has no wish. */
    private static IntFunction<List<String>> runners(
            Reads reads, List<Optional<CachedBlock>> blocks, @Nullable RDD<?> partner) {
        IntFunction<List<String>> nearest =
                output -> reads.nearest(output, input -> CachedBlock.holders(blocks.get(input)));
        if (partner == null) {
            return nearest;
        }
        // The scheduler's idea of a cache can be one job old, so the blocks are asked first.
        List<Optional<CachedBlock>> partnerBlocks = CachedBlock.load(partner);
        return output -> {
            List<String> wish = partnerBlocks
                    .get(output)
                    .map(CachedBlock::executors)
                    .orElseGet(() -> ScalaInterop.preferredLocations(partner, output));
            return wish.isEmpty() ? nearest.apply(output) : wish;
        };
    }

    private static Optional<String> reasonFromCost(
            Reads reads, List<Optional<CachedBlock>> blocks, IntFunction<List<String>> runners, boolean oneJvm) {
        double amplification = 0;
        double fetched = 0;
        double cost = 0;
        for (int output = 0; output < reads.to().partitions(); output++) {
            List<String> runner = runners.apply(output);
            for (int input : reads.inputsOf(output)) {
                CachedBlock block = blocks.get(input).orElse(null);
                boolean isRemote = !oneJvm && block != null && Collections.disjoint(block.executors(), runner);
                double size = reads.sizeOf(input);
                amplification += size;
                fetched += isRemote ? size : 0;
                cost += size * costOf(block != null && block.isObjects(), isRemote);
            }
        }
        if (cost <= 1) {
            return Optional.empty();
        }
        String where = String.format(Locale.ROOT, ", %.1f of them from another executor's cache", fetched);
        return Optional.of(tooManyReads(amplification) + (fetched > 0 ? where : ""));
    }

    private static double costOf(boolean isObjects, boolean isRemote) {
        if (isObjects) {
            return isRemote ? REMOTE_OBJECTS : LOCAL_OBJECTS;
        }
        return isRemote ? REMOTE_BYTES : LOCAL_BYTES;
    }

    private static String tooManyReads(double amplification) {
        return String.format(Locale.ROOT, "it would be slower to read each row %.1f times", amplification);
    }
}
