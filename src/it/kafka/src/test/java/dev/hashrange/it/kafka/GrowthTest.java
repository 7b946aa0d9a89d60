package dev.hashrange.it.kafka;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hashrange.layout.Layout;
import dev.hashrange.layout.RangeTable;
import dev.hashrange.layout.Scheme;
import dev.hashrange.plan.RepartitionPlan;
import dev.hashrange.plan.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** The manual's steps for growing a topic, against a consumer that lags and reads in the worst order it may. */
class GrowthTest extends KafkaTest {
    private static final List<String> IN_ORDER = List.of("pinned", "grown", "switched");

    @Test
    void growingFrom12To16KeepsEveryRecordInOrder() throws Exception {
        RangeTable before = RangeTable.even(12); // the same placement as hash-range
        RangeTable after = before.resize(16);
        List<Integer> toDrain = RepartitionPlan.between(before, after)
                .transfers()
                .filter(Transfer::moves)
                .map(Transfer::input)
                .distinct()
                .toList();

        assertThat(grow("resized", before, after, toDrain).values()).containsOnly(IN_ORDER);
    }

    @Test
    void afterASplitOnlyOnePartitionNeedsDraining() throws Exception {
        RangeTable before = RangeTable.even(12);

        assertThat(grow("split", before, before.split(5), List.of(5)).values()).containsOnly(IN_ORDER);
    }

    @Test
    void withoutDrainingExactlyTheMovedKeysAreReordered() throws Exception {
        Layout before = Scheme.HASH_RANGE.layout(12);
        Layout after = Scheme.HASH_RANGE.layout(16);

        Map<String, List<String>> seen = grow("undrained", before, after, List.of());

        assertThat(KEYS.stream().filter(key -> !seen.get(key).equals(IN_ORDER)))
                .isNotEmpty()
                .containsExactlyElementsOf(KEYS.stream()
                        .filter(key -> before.partition(key) != after.partition(key))
                        .toList());
    }

    /** Returns each key's values in the order in which they were consumed. */
    private static Map<String, List<String>> grow(String topic, Layout before, Layout after, List<Integer> toDrain)
            throws Exception {
        kafka.createTopic(topic, 12);
        send(topic, before, "pinned");
        kafka.admin()
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(16)))
                .all()
                .get();
        kafka.awaitPartitions(topic, 16);
        send(topic, before, "grown");

        List<TopicPartition> partitions = IntStream.range(0, 16)
                .mapToObj(p -> new TopicPartition(topic, p))
                .toList();
        List<ConsumerRecord<String, String>> consumed = new ArrayList<>();
        try (KafkaConsumer<String, String> consumer = consumer()) {
            consumer.assign(partitions);
            consumed.addAll(
                    readToEnd(consumer, toDrain.stream().map(partitions::get).toList()));
            send(topic, after, "switched");
            // Keys move to higher numbers, so this reads their new records before any old ones that remain.
            for (int p = 15; p >= 0; p--) {
                consumed.addAll(readToEnd(consumer, List.of(partitions.get(p))));
            }
        }

        assertThat(consumed).hasSize(KEYS.size() * IN_ORDER.size()).allSatisfy(record -> {
            Layout layout = record.value().equals("switched") ? after : before;
            assertThat(record.partition()).isEqualTo(layout.partition(record.key()));
        });
        return consumed.stream().collect(groupingBy(ConsumerRecord::key, mapping(ConsumerRecord::value, toList())));
    }

    private static void send(String topic, Layout layout, String value) throws Exception {
        try (Producer<String, String> producer = producer(Map.of("hashrange.layout." + topic, layout.toText()))) {
            sendAll(producer, key -> new ProducerRecord<>(topic, key, value));
        }
    }
}
