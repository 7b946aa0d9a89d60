package dev.hashrange.kafka;

import static dev.hashrange.kafka.Clusters.keys;
import static dev.hashrange.kafka.Clusters.placement;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hashrange.Partitioner;
import dev.hashrange.layout.RangeTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;

class KafkaStreamsPartitionerTest {
    private static final String INTERNAL = "app-join-repartition";

    @Test
    void everyDestinationGetsTheNamedTopicsPlacement() {
        Map<String, String> settings = Map.of(
                "hashrange.placement.a",
                "sarama",
                "hashrange.layout.b",
                RangeTable.even(5).resize(7).toText());

        for (String topic : List.of("a", "b", "c")) {
            assertThat(streamsPlacement(settings, topic)).isEqualTo(placement(settings, topic));
        }
    }

    @Test
    void aProducerSettingOverridesAPlainOne() {
        assertThat(streamsPlacement(
                        Map.of("hashrange.placement", "librdkafka", "producer.hashrange.placement", "sarama"), "a"))
                .isEqualTo(placement(Map.of("hashrange.placement", "sarama"), "a"));
    }

    @Test
    void keylessRecordsAreLeftToTheProducer() {
        assertThat(choose(forTopic("a", Map.of()), null)).isEmpty();
        assertThat(choose(forTopic("a", Map.of()), new byte[0])).contains(Set.of(0));
        assertThat(choose(forTopic("a", Map.of("hashrange.placement", "librdkafka")), new byte[0]))
                .isEmpty();
    }

    @Test
    void theSerializerGetsTheNamedTopicAndTheHeaders() {
        Serializer<String> serializer = new Serializer<>() {
            @Override
            public byte[] serialize(String topic, String key) {
                throw new AssertionError("A producer always passes headers");
            }

            @Override
            public byte[] serialize(String topic, Headers headers, String key) {
                return (topic + headers.toArray().length + key).getBytes(UTF_8);
            }
        };
        KafkaStreamsPartitioner<String, Void> partitioner = KafkaStreamsPartitioner.forTopic("a", serializer, Map.of());

        assertThat(partitioner.partitions(INTERNAL, "key", null, new RecordHeaders().add("h", null), 1000))
                .contains(Set.of(Partitioner.hashRange().partition("a1key", 1000)));
        assertThat(partitioner.partitions(INTERNAL, "key", null, 1000))
                .contains(Set.of(Partitioner.hashRange().partition("a0key", 1000)));
    }

    @Test
    void aDestinationSmallerThanTheLayoutIsNamed() {
        KafkaStreamsPartitioner<byte[], Void> partitioner =
                forTopic("a", Map.of("hashrange.layout.a", RangeTable.even(13).toText()));

        assertThatThrownBy(() -> choose(partitioner, new byte[1]))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("'" + INTERNAL + "' has 12 partitions, but its layout needs 13");
    }

    @Test
    void mistakesFailBeforeAnyRecord() {
        assertThatThrownBy(() -> forTopic("a", Map.of("producer.partitioner.ignore.keys", true)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("needs placement by key");
        assertThatThrownBy(() -> forTopic("a", Map.of("producer.hashrange.placment", "sarama")))
                .hasMessageContaining("Unknown setting");
        assertThatThrownBy(() -> forTopic("A", Map.of("hashrange.placement.a", "sarama")))
                .hasMessageContaining("similar name");
        assertThatThrownBy(() -> forTopic("a ", Map.of())).hasMessageContaining("Invalid topic 'a '");
    }

    private static KafkaStreamsPartitioner<byte[], Void> forTopic(String topic, Map<?, ?> settings) {
        return KafkaStreamsPartitioner.forTopic(topic, new ByteArraySerializer(), settings);
    }

    private static Optional<Set<Integer>> choose(KafkaStreamsPartitioner<byte[], Void> partitioner, byte[] key) {
        return partitioner.partitions(INTERNAL, key, null, 12);
    }

    private static List<Integer> streamsPlacement(Map<?, ?> settings, String topic) {
        KafkaStreamsPartitioner<byte[], Void> partitioner = forTopic(topic, settings);
        return keys().stream()
                .flatMap(key -> choose(partitioner, key).orElseThrow().stream())
                .toList();
    }
}
