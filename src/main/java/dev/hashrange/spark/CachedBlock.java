package dev.hashrange.spark;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;

/**
 * One partition as it is cached now, which may be worse than its storage level promises.
 *
 * @param executors those that hold a copy
 * @param isObjects whether it can be read without deserializing
 */
record CachedBlock(List<String> executors, boolean isObjects) {
    static boolean isPersisted(RDD<?> rdd) {
        return !rdd.getStorageLevel().equals(StorageLevel.NONE());
    }

    static List<String> holders(Optional<CachedBlock> block) {
        return block.map(CachedBlock::executors).orElse(List.of());
    }

    static Optional<CachedBlock> find(RDD<?> rdd, int partition) {
        if (!isPersisted(rdd)) {
            return Optional.empty();
        }
        BlockManager manager = rdd.context().env().blockManager();
        var found = manager.master()
                .getLocationsAndStatus(
                        new RDDBlockId(rdd.id(), partition),
                        manager.blockManagerId().host());
        if (found.isEmpty()) {
            return Optional.empty();
        }
        List<String> executors = ScalaInterop.locations(found.get()).stream()
                .map(Neighbourhoods::locationOf)
                .toList();
        StorageLevel level = found.get().status().storageLevel();
        return Optional.of(new CachedBlock(executors, level.useMemory() && level.deserialized()));
    }

    /**
     * Finds every partition of an RDD, after computing it if it is persisted and nothing is cached yet. Tasks that
     * share an input would otherwise wait for each other to compute it, or each compute it on their own executor.
     */
    static List<Optional<CachedBlock>> load(RDD<?> rdd) {
        List<Optional<CachedBlock>> blocks = findAll(rdd);
        if (isPersisted(rdd) && blocks.stream().allMatch(Optional::isEmpty)) {
            // Opening a partition caches it, so the rows need not be read.
            rdd.toJavaRDD().foreachPartition(rows -> {});
            return findAll(rdd);
        }
        return blocks;
    }

    private static List<Optional<CachedBlock>> findAll(RDD<?> rdd) {
        return IntStream.range(0, rdd.getNumPartitions())
                .mapToObj(partition -> find(rdd, partition))
                .toList();
    }
}
