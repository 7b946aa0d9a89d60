package dev.hashrange.kafka;

import static org.apache.kafka.clients.producer.ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG;
import static org.apache.kafka.streams.StreamsConfig.PRODUCER_PREFIX;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/**
 * Places keys in Kafka Streams as {@link KafkaPartitioner} places them in one named topic.
 *
 * <p>Streams assumes Kafka's own placement, and checks only that joined topics have equal partition counts. With any
 * other placement, joins and interactive queries miss keys without an error. Pass one of these to {@code Repartitioned},
 * {@code Produced}, {@code TableJoined} and {@code queryMetadataForKey}.
 *
 * <p>Name the topic to <em>line up with</em>, such as the table's topic in a join. Its placement applies wherever the
 * record goes, so the generated names of internal topics need no settings.
 *
 * <p>Immutable, and thread-safe if the serializer is.
 *
 * @param <K> the type of keys
 * @param <V> the type of values, which play no part
 */
public final class KafkaStreamsPartitioner<K, V> implements StreamPartitioner<K, V> {
    private final TopicPlacement placement;
    private final KeyBytes<K> keyBytes;

    private interface KeyBytes<K> {
        byte @Nullable [] of(Headers headers, @Nullable K key);
    }

    private KafkaStreamsPartitioner(TopicPlacement placement, KeyBytes<K> keyBytes) {
        this.placement = placement;
        this.keyBytes = keyBytes;
    }

    /**
     * Returns a partitioner that places keys as they are placed in a topic.
     *
     * @param <K> the type of keys
     * @param <V> the type of values
     * @param topic the topic to line up with
     * @param keySerializer the serializer of that topic's keys, already configured; it is always given that topic's name
     * @param settings the application's settings, from which those of {@link KafkaPartitioner} are read now; as in
     *     Streams, one with the prefix {@code producer.} overrides one without
     * @return the partitioner
     * @throws ConfigException if the topic's name is illegal, if {@link KafkaPartitioner} would refuse the settings, or
     *     if {@code partitioner.ignore.keys} is true
     */
    public static <K, V> KafkaStreamsPartitioner<K, V> forTopic(
            String topic, Serializer<K> keySerializer, Map<?, ?> settings) {
        Objects.requireNonNull(keySerializer, "keySerializer");
        return new KafkaStreamsPartitioner<>(
                placementOf(topic, settings), (headers, key) -> keySerializer.serialize(topic, headers, key));
    }

    /**
     * Returns a partitioner like {@link #forTopic} for windowed keys, which keeps all windows of a key together. Without
     * one, Streams places windowed results by Kafka's own hash, whatever {@code partitioner.class} says.
     *
     * @param <K> the type of the keys inside the windows
     * @param <V> the type of values
     * @param topic the topic to line up with
     * @param keySerializer the serializer of the keys inside the windows, already configured
     * @param settings the application's settings
     * @return the partitioner
     * @throws ConfigException as {@link #forTopic} does
     */
    public static <K, V> KafkaStreamsPartitioner<Windowed<K>, V> forWindowedTopic(
            String topic, Serializer<K> keySerializer, Map<?, ?> settings) {
        KafkaStreamsPartitioner<K, V> inner = forTopic(topic, keySerializer, settings);
        return new KafkaStreamsPartitioner<>(
                inner.placement, (headers, key) -> key == null ? null : inner.keyBytes.of(headers, key.key()));
    }

    /**
     * Chooses a record's partition.
     *
     * @param topic the record's destination, which only error messages use
     * @param key the key
     * @param value not used
     * @param headers the record's headers, for the serializer
     * @param numPartitions the destination's partition count
     * @return one partition, or nothing for a record without a key, which leaves the choice to the producer
     * @throws ConfigException if the destination has fewer partitions than the layout
     */
    @Override
    public Optional<Set<Integer>> partitions(
            String topic, @Nullable K key, @Nullable V value, Headers headers, int numPartitions) {
        byte[] bytes = keyBytes.of(headers, key);
        if (bytes == null || bytes.length < placement.shortestKey()) {
            return Optional.empty();
        }
        return Optional.of(Set.of(placement.layout(topic, numPartitions).partition(bytes)));
    }

    /**
     * Chooses the partition of a record without headers. Streams calls this before version 4.4.
     *
     * @param topic the record's destination
     * @param key the key
     * @param value not used
     * @param numPartitions the destination's partition count
     * @return one partition, or nothing for a record without a key
     * @throws ConfigException if the destination has fewer partitions than the layout
     */
    @Override
    @SuppressWarnings("removal")
    public Optional<Set<Integer>> partitions(String topic, @Nullable K key, @Nullable V value, int numPartitions) {
        return partitions(topic, key, value, new RecordHeaders(), numPartitions);
    }

    private static TopicPlacement placementOf(String topic, Map<?, ?> streamsSettings) {
        SettingName.checkTopic("KafkaStreamsPartitioner", topic);
        Map<Object, Object> producerSettings = new HashMap<>(streamsSettings);
        streamsSettings.forEach((key, value) -> {
            if (key instanceof String name && name.startsWith(PRODUCER_PREFIX)) {
                producerSettings.remove(name);
                producerSettings.put(name.substring(PRODUCER_PREFIX.length()), value);
            }
        });
        Settings settings = new Settings(producerSettings);
        if (settings.ignoresKeys()) {
            throw new ConfigException(PARTITIONER_IGNORE_KEYS_CONFIG, true, "Kafka Streams needs placement by key");
        }
        return settings.placementOf(topic);
    }
}
