package dev.hashrange.benchmarks.spark;

import dev.hashrange.spark.PairRdds;
import dev.hashrange.spark.SparkPartitioner;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** How the rows are held before the timed operation. Both contenders start from the same RDD. */
enum Parent {
    CACHED("cached"),
    /** Spark alone chose the executors, so neighbouring partitions are mostly apart. */
    SCATTERED("cached after partitionBy"),
    SERIALIZED("cached serialized"),
    SHUFFLE_FILES("shuffle files"),
    NO_LAYOUT("cached with no layout");

    private static final int VALUE_BYTES = 100;

    final String label;

    Parent(String label) {
        this.label = label;
    }

    JavaPairRDD<Long, byte[]> build(JavaSparkContext spark, int rows, int partitions) {
        JavaPairRDD<Long, byte[]> raw = generate(spark, rows, partitions);
        JavaPairRDD<Long, byte[]> parent = switch (this) {
            case CACHED -> PairRdds.repartition(raw, partitions).cache();
            case SCATTERED ->
                raw.partitionBy(SparkPartitioner.hashRange(partitions)).cache();
            case SERIALIZED -> PairRdds.repartition(raw, partitions).persist(StorageLevel.MEMORY_ONLY_SER());
            case SHUFFLE_FILES -> PairRdds.repartition(raw, partitions);
            case NO_LAYOUT -> raw.cache();
        };
        parent.count();
        return parent;
    }

    /** Each key from 0 up to {@code rows} once, with random bytes. */
    private static JavaPairRDD<Long, byte[]> generate(JavaSparkContext spark, int rows, int slices) {
        return spark.parallelize(IntStream.range(0, slices).boxed().toList(), slices)
                .flatMapToPair(slice -> {
                    SplittableRandom random = new SplittableRandom(slice);
                    return LongStream.range((long) rows * slice / slices, (long) rows * (slice + 1) / slices)
                            .mapToObj(key -> {
                                byte[] value = new byte[VALUE_BYTES];
                                random.nextBytes(value);
                                return new Tuple2<>(key, value);
                            })
                            .iterator();
                });
    }
}
