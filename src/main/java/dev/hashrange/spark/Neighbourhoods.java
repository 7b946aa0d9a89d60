package dev.hashrange.spark;

import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.ExecutorCacheTaskLocation;
import org.apache.spark.storage.BlockManagerId;
import org.jspecify.annotations.Nullable;

/**
 * Gives each executor one run of consecutive partitions. The runs of any two counts cover about the same hashes, so
 * overlapping partitions meet on one executor, except at the ends of a run.
 */
final class Neighbourhoods {
    private final SparkContext context;
    private final int partitions;
    private @Nullable List<String> executors;

    Neighbourhoods(SparkContext context, int partitions) {
        this.context = context;
        this.partitions = partitions;
    }

    /** One executor, or none when there is no choice to make. */
    synchronized List<String> homeOf(int partition) {
        // Asked when the first task is scheduled, by when more executors may have started.
        if (executors == null) {
            executors = ScalaInterop.list(context.env().blockManager().master().getMemoryStatus()).stream()
                    .map(status -> status._1())
                    .filter(manager -> !manager.isDriver())
                    .map(Neighbourhoods::locationOf)
                    .sorted()
                    .toList();
        }
        if (executors.size() < 2) {
            return List.of();
        }
        long middle = 2L * partition + 1;
        return List.of(executors.get((int) (middle * executors.size() / (2L * partitions))));
    }

    /** An executor, as Spark's scheduler spells it. */
    static String locationOf(BlockManagerId manager) {
        return new ExecutorCacheTaskLocation(manager.host(), manager.executorId()).toString();
    }
}
