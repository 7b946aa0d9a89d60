package dev.hashrange.compat;

import static dev.hashrange.layout.Scheme.ABS_MODULUS;
import static dev.hashrange.layout.Scheme.FLOOR_MODULUS;
import static dev.hashrange.layout.Scheme.HASH_MODULUS;
import static dev.hashrange.layout.Scheme.MASKED_MODULUS;

import dev.hashrange.DefaultPartitioner;
import dev.hashrange.HashPartitioner;
import dev.hashrange.Partitioner;
import dev.hashrange.hash.HashFunction;
import dev.hashrange.internal.Names;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.Scheme;

/**
 * Places every key where another system would, with that system's encodings and its rule for null and empty keys.
 * Where the system picks a partition at random, a preset rotates.
 *
 * <p>A key that the system has no stable answer for gets an {@link IllegalArgumentException} with the reason. Presets,
 * their partitioners and their layouts are thread-safe.
 */
public enum Preset {
    /**
     * Kafka's Java producer with its standard serializers, and the {@code murmur2} settings of other clients. Null
     * rotates.
     */
    KAFKA_JAVA("kafka-murmur2", MASKED_MODULUS),

    /**
     * The default of librdkafka and the clients built on it, {@code consistent_random}. It takes bytes and text; null
     * and empty keys rotate.
     */
    LIBRDKAFKA("kafka-crc32", HASH_MODULUS),

    /** Sarama's default, {@code NewHashPartitioner}. It takes bytes and text; null rotates. */
    SARAMA("kafka-fnv1a", ABS_MODULUS),

    /** The {@code Hash} balancer of kafka-go. It takes bytes and text; null rotates from partition 0. */
    KAFKA_GO_HASH("kafka-fnv1a", ABS_MODULUS),

    /** The {@code ReferenceHash} balancer of kafka-go. It takes bytes and text; null rotates. */
    KAFKA_GO_REFERENCE("kafka-fnv1a", MASKED_MODULUS),

    /** The {@code HashPartitioner} of Spark's RDDs. It refuses bytes; null goes to partition 0. */
    SPARK_RDD("java-hashcode", FLOOR_MODULUS),

    /**
     * Spark SQL's {@code repartition} and {@code bucketBy} on one column. An {@code int} and the equal {@code long}
     * differ, UUIDs are refused, and null goes to {@code 42 % partitions}.
     */
    SPARK_SQL("spark-murmur3", FLOOR_MODULUS),

    /** Hive's bucketing version 1 on one column. Bytes count as BINARY, UUIDs are refused, and null goes to bucket 0. */
    HIVE_V1("hive-v1", MASKED_MODULUS),

    /** Hive's bucketing version 2 on one column. It refuses bytes and UUIDs; null goes to bucket 0. */
    HIVE_V2("hive-v2", MASKED_MODULUS),

    /** Iceberg's {@code bucket} transform. It refuses null, which has no bucket. */
    ICEBERG("murmur3", MASKED_MODULUS);

    @SuppressWarnings("ImmutableEnumChecker") // it is immutable
    private final HashPartitioner keyed;

    Preset(String hash, Scheme scheme) {
        this.keyed = HashPartitioner.of(HashFunction.builtIn(hash), scheme);
    }

    /**
     * Returns the system's whole rule, for keys and for records without one.
     *
     * @return a new partitioner, for one destination
     */
    public Partitioner partitioner() {
        return switch (this) {
            case KAFKA_JAVA, SARAMA, KAFKA_GO_REFERENCE -> DefaultPartitioner.of(keyed, Partitioner.roundRobin());
            case LIBRDKAFKA ->
                DefaultPartitioner.of(keyed, Partitioner.roundRobin()).withEmptyKeyAsNull();
            case KAFKA_GO_HASH -> DefaultPartitioner.of(keyed, Partitioner.roundRobinFrom(0));
            case SPARK_RDD, HIVE_V1, HIVE_V2 -> withHashOfNull(0);
            case SPARK_SQL -> withHashOfNull(42); // null leaves the seed as it is
            case ICEBERG -> refusingNull(keyed, "Iceberg gives it no bucket, and writes it to the null partition");
        };
    }

    private Partitioner withHashOfNull(int hash) {
        return DefaultPartitioner.of(keyed, (key, partitions) -> keyed.partitionOfHash(hash, partitions));
    }

    private static Partitioner refusingNull(Partitioner keyed, String reason) {
        return DefaultPartitioner.of(keyed, (key, partitions) -> {
            throw new IllegalArgumentException("cannot place a null key: " + reason);
        });
    }

    /**
     * Returns the system's placement of keys, to store or to plan with. Like every layout it refuses null and hashes an
     * empty key.
     *
     * @param partitions the partition count, at least 1
     * @return the layout
     * @throws IllegalArgumentException if {@code partitions} is below 1
     */
    public Layout layout(int partitions) {
        return keyed.layout(partitions);
    }

    /**
     * Finds a preset by name.
     *
     * @param name such as {@code kafka-java}, in any letter case, with {@code -} or {@code _}
     * @return the preset
     * @throws IllegalArgumentException if there is none of that name; the message lists the choices
     */
    public static Preset named(String name) {
        return Names.find("preset", name, values());
    }

    /**
     * Returns the rule by which Flink's {@code keyBy} picks a subtask. The partition count is the operator's
     * parallelism, which Flink does not allow above {@code maxParallelism}. Bytes and null are refused.
     *
     * @param maxParallelism the job's number of key groups
     * @return the partitioner
     * @throws IllegalArgumentException if {@code maxParallelism} is not in 1..32768
     */
    public static Partitioner flink(int maxParallelism) {
        return refusingNull(
                Partitioner.hashRange(HashFunction.builtIn("flink-" + maxParallelism)),
                "Flink gives it no key group, and fails the job");
    }
}
