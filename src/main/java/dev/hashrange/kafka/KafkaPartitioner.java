package dev.hashrange.kafka;

import java.util.Map;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A partitioner for Kafka's producer. Set {@code partitioner.class} to this class's name.
 *
 * <p>A record with a key goes where the hash of its <em>serialized</em> key says, even while that partition has no
 * leader. Records without a key take turns over the partitions that have one. These producer settings apply:
 *
 * <dl>
 *   <dt>{@code hashrange.placement}
 *   <dd>{@code hash-range} (the default), {@code hash-modulus}, or another client's placement: {@code kafka-java},
 *       {@code librdkafka}, {@code sarama}, {@code kafka-go-hash} or {@code kafka-go-reference}.
 *   <dt>{@code hashrange.placement.<topic>}
 *   <dd>The same, for one topic.
 *   <dt>{@code hashrange.layout.<topic>}
 *   <dd>The {@linkplain dev.hashrange.layout.Layout#toText() text of a layout}, which holds however many partitions are
 *       added. Keyless records keep to the partitions that own hashes in it.
 *   <dt>{@code hashrange.keyless}
 *   <dd>{@code sticky} (the default) moves on after about {@code batch.size} bytes, or four times that with
 *       compression, and {@code round-robin} after each record.
 *   <dt>{@code partitioner.ignore.keys}
 *   <dd>If true, every record counts as keyless. It cannot be combined with a placement or a layout.
 * </dl>
 *
 * <p>Thread-safe once configured. One instance serves one producer.
 *
 * @see KafkaStreamsPartitioner
 */
public final class KafkaPartitioner implements Partitioner {
    private final SecondCalls secondCalls = new SecondCalls();
    private Routes routes = new Routes(new Settings(Map.of()));

    /** Creates a partitioner with the default settings. */
    public KafkaPartitioner() {}

    /**
     * Applies a producer's settings. The producer calls this once, before it sends anything.
     *
     * @param configs all the settings; letter case, surrounding spaces and the choice of '-' or '_' do not matter in
     *     those of this library, except within a topic's name
     * @throws ConfigException if a {@code hashrange.*} setting is unknown, has a bad value or conflicts with another
     */
    @Override
    public void configure(Map<String, ?> configs) {
        routes = new Routes(new Settings(configs));
    }

    /**
     * Chooses a record's partition. Its exceptions reach the caller of the producer's {@code send}.
     *
     * @param topic the record's topic
     * @param key not used
     * @param keyBytes the serialized key, or null for none; only {@code librdkafka} takes an empty key for none
     * @param value not used
     * @param valueBytes the serialized value, whose size counts towards a sticky turn
     * @param cluster the producer's metadata
     * @return a partition of the topic
     * @throws ConfigException if the topic has fewer partitions than its layout; or if it has no setting of its own, but
     *     another topic departs from the default, and this one has nearly that name or is a Streams repartition topic
     * @throws KafkaException if the metadata lacks the topic
     */
    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        Route route = routes.get(topic, cluster);
        if (keyBytes != null && keyBytes.length >= route.shortestKey()) {
            return route.layout().partition(keyBytes);
        }
        return secondCalls.keylessPartition(route, keyBytes, valueBytes);
    }

    /**
     * Notes that a record opens a batch. Only 3.x producers call this, and they then ask for that record's partition
     * again. Kafka 4 dropped the method from its interface.
     *
     * @param topic the record's topic
     * @param cluster not used
     * @param prevPartition the partition that was chosen for the record
     */
    public void onNewBatch(String topic, Cluster cluster, int prevPartition) {
        secondCalls.onNewBatch(topic, prevPartition);
    }

    /** Does nothing, as a partitioner holds no resources. */
    @Override
    public void close() {}
}
