package dev.hashrange.it.kafka;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hashrange.Partitioner;
import dev.hashrange.compat.Preset;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.RangeTable;
import java.util.Map;
import java.util.Properties;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class KeyedTest extends KafkaTest {
    @Test
    void eachTopicGetsItsOwnPlacement() throws Exception {
        Layout table = RangeTable.even(5).resize(7);
        Properties props = kafka.clientSettings();
        props.put("partitioner.class", "dev.hashrange.kafka.KafkaPartitioner");
        props.put("hashrange.placement.shop.clicks", "sarama"); // Go services write this topic too
        props.put("hashrange.layout.shop.stock", table.toText());
        Map<String, ToIntFunction<String>> expected = Map.of(
                "shop",
                key -> Partitioner.hashRange().partition(key, 12),
                "shop.clicks",
                Preset.SARAMA.layout(12)::partition,
                "shop.stock",
                table::partition);

        try (Producer<String, String> producer = producer(props)) {
            for (String topic : expected.keySet()) {
                kafka.createTopic(topic, 12);
                sendAll(producer, key -> new ProducerRecord<>(topic, key, ""));
            }
        }

        expected.forEach((topic, partitionOf) -> assertThat(partitionsByKey(topic))
                .isEqualTo(KEYS.stream().collect(toMap(key -> key, partitionOf::applyAsInt))));
    }

    @Test
    void kafkaJavaAgreesWithAStockProducer() throws Exception {
        kafka.createTopic("by-stock", 12);
        kafka.createTopic("by-preset", 12);

        try (Producer<String, String> stock = producer(kafka.clientSettings());
                Producer<String, String> ours = producer(Map.of("hashrange.placement", "kafka-java"))) {
            stock.send(new ProducerRecord<>("by-stock", "", "")).get();
            ours.send(new ProducerRecord<>("by-preset", "", "")).get();
            sendAll(stock, key -> new ProducerRecord<>("by-stock", key, ""));
            sendAll(ours, key -> new ProducerRecord<>("by-preset", key, ""));
        }

        assertThat(partitionsByKey("by-preset"))
                .hasSize(KEYS.size() + 1)
                .containsEntry("", 9)
                .isEqualTo(partitionsByKey("by-stock"));
    }

    @Test
    void anEmptyKeyIsAKey() throws Exception {
        kafka.createTopic("empty-keys", 12);

        try (Producer<String, String> producer = producer(Map.of("hashrange.keyless", "round-robin"))) {
            sendAll(producer, value -> new ProducerRecord<>("empty-keys", "", value));
        }

        assertThat(readAll("empty-keys")).extracting(ConsumerRecord::partition).containsOnly(0);
    }

    @Test
    void aNumberIsHashedAsItsSerializerWritesIt() throws Exception {
        kafka.createTopic("accounts", 12);
        Properties props = kafka.clientSettings();
        props.put("partitioner.class", "dev.hashrange.kafka.KafkaPartitioner");

        try (LongSerializer serializer = new LongSerializer();
                Producer<Long, String> producer = new KafkaProducer<>(props, serializer, new StringSerializer())) {
            for (long id = 0; id < 20; id++) {
                int partition = Partitioner.hashRange().partition(serializer.serialize("accounts", id), 12);
                assertThat(producer.send(new ProducerRecord<>("accounts", id, ""))
                                .get()
                                .partition())
                        .isEqualTo(partition);
            }
        }
    }

    @Test
    void aMistypedValueStopsTheProducerFromStarting() {
        assertThatThrownBy(() -> producer(Map.of("hashrange.placement.shop", "saramma")))
                .rootCause()
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("saramma", "hashrange.placement.shop", "hash-range", "librdkafka");
    }

    @Test
    void aTopicSmallerThanItsLayoutFailsTheSendItself() throws Exception {
        kafka.createTopic("small", 3);

        try (Producer<String, String> producer =
                producer(Map.of("hashrange.layout.small", RangeTable.even(4).toText()))) {
            // Not through the future, which a fire-and-forget caller never reads.
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>("small", "key", "")))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("'small' has 3 partitions, but its layout needs 4");
        }

        assertThat(readAll("small")).isEmpty();
    }

    private static Map<String, Integer> partitionsByKey(String topic) {
        return readAll(topic).stream().collect(toMap(ConsumerRecord::key, ConsumerRecord::partition));
    }
}
