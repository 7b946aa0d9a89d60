package dev.hashrange.spark;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;

/**
 * What it means to compute an RDD's partitions again. Several tasks each take some keys from one partition, and a
 * cache can be dropped between any two of them, so the keys they take may come from different computations.
 */
final class Lineage {
    /** Spark's operations in which the rows for one key depend on no other key's rows. */
    private static final Set<String> KEY_BY_KEY = Set.of(
            "aggregateByKey",
            "cogroup",
            "combineByKey",
            "combineByKeyWithClassTag",
            "filter",
            "flatMapValues",
            "foldByKey",
            "fullOuterJoin",
            "groupByKey",
            "groupWith",
            "join",
            "leftOuterJoin",
            "mapValues",
            "reduceByKey",
            "rightOuterJoin",
            "subtractByKey",
            "union");

    private Lineage() {}

    /** Finds a step, since the last shuffle or checkpoint, that cannot be trusted to do the same thing twice. */
    static Optional<RDD<?>> unrepeatableStep(RDD<?> rdd) {
        Deque<RDD<?>> pending = new ArrayDeque<>(List.of(rdd));
        Set<Integer> seen = new HashSet<>();
        while (!pending.isEmpty()) {
            RDD<?> step = pending.pop();
            // A checkpoint is never computed again: it is read back, or the job fails.
            if (!seen.add(step.id()) || step.isCheckpointed()) {
                continue;
            }
            if (!isRepeatable(step)) {
                return Optional.of(step);
            }
            // The files of a shuffle hold the same rows for every reader, so the walk ends there too.
            for (Dependency<?> dependency : ScalaInterop.dependencies(step)) {
                if (dependency instanceof NarrowDependency) {
                    pending.push(dependency.rdd());
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isRepeatable(RDD<?> step) {
        String operation = step.scope().isDefined() ? step.scope().get().name() : "";
        if (step instanceof NarrowRdd || step instanceof ShuffledRDD || KEY_BY_KEY.contains(operation)) {
            return true;
        }
        // Spark takes a caller's function for repeatable. But one that sees a whole partition may number its rows, or
        // ask the TaskContext which partition it is, and there it would be told the reader's.
        return !operation.startsWith("mapPartitions")
                && !operation.startsWith("zipPartitions")
                && step.outputDeterministicLevel().equals(DeterministicLevel.DETERMINATE());
    }

    /** Whether computing it only reads files back, running none of the caller's code. */
    static boolean isStored(RDD<?> rdd) {
        return rdd.isCheckpointed()
                || (rdd instanceof ShuffledRDD
                        && ScalaInterop.dependencies(rdd).get(0) instanceof ShuffleDependency<?, ?, ?> shuffle
                        && shuffle.aggregator().isEmpty()
                        && shuffle.keyOrdering().isEmpty());
    }
}
