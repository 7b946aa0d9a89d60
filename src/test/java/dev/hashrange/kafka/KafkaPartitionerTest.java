package dev.hashrange.kafka;

import static dev.hashrange.kafka.Clusters.cluster;
import static dev.hashrange.kafka.Clusters.configured;
import static dev.hashrange.kafka.Clusters.keys;
import static dev.hashrange.kafka.Clusters.placement;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.hashrange.Partitioner;
import dev.hashrange.compat.Preset;
import dev.hashrange.layout.RangeTable;
import dev.hashrange.layout.Scheme;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaPartitionerTest {
    private static final List<String> TOPICS = List.of("a", "b");
    private static final Cluster FOUR = cluster(TOPICS, 4);
    private static final Map<String, String> ROUND_ROBIN = Map.of("hashrange.keyless", "round-robin");
    private static final byte[] EMPTY = {};

    @Test
    void placementsAgreeWithOutsideImplementations() {
        List<Long> hashes = keys().stream()
                .map(key -> Hashing.murmur3_32_fixed().hashBytes(key).padToLong())
                .toList();

        assertThat(placement(Map.of(), "a"))
                .isEqualTo(
                        hashes.stream().map(hash -> (int) ((hash * 12) >> 32)).toList());
        assertThat(placement(Map.of("hashrange.placement", "hash-modulus"), "a"))
                .isEqualTo(hashes.stream().map(hash -> (int) (hash % 12)).toList());
        assertThat(placement(Map.of("hashrange.placement", "kafka-java"), "a"))
                .isEqualTo(keys().stream()
                        .map(key -> BuiltInPartitioner.partitionForKey(key, 12))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource(names = {"KAFKA_JAVA", "LIBRDKAFKA", "SARAMA", "KAFKA_GO_HASH", "KAFKA_GO_REFERENCE"})
    void aClientsPlacementIsItsPresetEvenForEmptyKeysAndWhenPinned(Preset preset) {
        Partitioner expected = preset.partitioner();
        Map<String, String> settings = Map.of(
                "hashrange.placement", preset.name(),
                "hashrange.layout.b", preset.layout(4).toText(),
                "hashrange.keyless", "round-robin");
        KafkaPartitioner partitioner = configured(settings);

        assertThat(placement(settings, "a"))
                .isEqualTo(
                        keys().stream().map(key -> expected.partition(key, 12)).toList());
        for (String topic : TOPICS) {
            assertThat(reached(() -> partitioner.partition(topic, null, EMPTY, null, null, FOUR)))
                    .isEqualTo(reached(() -> expected.partition(EMPTY, 4)));
        }
    }

    @Test
    void anUnrelatedLayoutHashesEmptyKeysWhateverTheDefaultPlacement() {
        KafkaPartitioner partitioner = configured(Map.of(
                "hashrange.placement", "librdkafka",
                "hashrange.layout.a", RangeTable.even(4).toText(),
                "hashrange.keyless", "round-robin"));

        assertThat(reached(() -> partitioner.partition("a", null, EMPTY, null, null, FOUR)))
                .containsOnly(0);
    }

    @Test
    void keysFollowTheCountUnlessPinned() {
        KafkaPartitioner partitioner = configured(
                Map.of("hashrange.layout.b", Scheme.HASH_RANGE.layout(4).toText()));
        Cluster grown = cluster(TOPICS, 7, 2);

        for (byte[] key : keys()) {
            int ofFour = Partitioner.hashRange().partition(key, 4);
            assertThat(partitioner.partition("a", null, key, null, null, FOUR)).isEqualTo(ofFour);
            assertThat(partitioner.partition("b", null, key, null, null, grown)).isEqualTo(ofFour);
            assertThat(partitioner.partition("a", null, key, null, null, grown))
                    .isEqualTo(Partitioner.hashRange().partition(key, 7));
        }
    }

    @Test
    void aTopicTooSmallForItsLayoutWorksOnceItGrows() {
        KafkaPartitioner partitioner =
                configured(Map.of("hashrange.layout.a", RangeTable.even(5).toText()));

        assertThatThrownBy(() -> keyless(partitioner, "a", FOUR)).hasMessageContaining("4 partitions");
        assertThat(keyless(partitioner, "b", FOUR)).isBetween(0, 3);
        assertThat(keyless(partitioner, "a", cluster(TOPICS, 5))).isBetween(0, 4);
    }

    @Test
    void topicsWhoseNamesShareAHashCodeKeepTheirOwnLayoutsAcrossThreads() {
        // "Aa" and "BB" have one hash code, and so do all 64 of these names.
        List<String> topics = IntStream.range(64, 128)
                .mapToObj(i -> Integer.toBinaryString(i).replace("0", "Aa").replace("1", "BB"))
                .toList();
        KafkaPartitioner partitioner = configured(topics.stream()
                .collect(Collectors.toMap(
                        topic -> "hashrange.layout." + topic,
                        topic -> Scheme.HASH_RANGE
                                .layout(topics.indexOf(topic) + 1)
                                .toText())));
        List<Cluster> versions = List.of(cluster(topics, 64), cluster(topics, 65));
        List<byte[]> keys = keys();

        IntStream.range(0, 20_000).parallel().forEach(i -> {
            byte[] key = keys.get(i % keys.size());
            assertThat(partitioner.partition(topics.get(i % 64), null, key, null, null, versions.get(i / 1000 % 2)))
                    .isEqualTo(Partitioner.hashRange().partition(key, i % 64 + 1));
        });
    }

    @Test
    void anUnknownTopicIsNamed() {
        assertThatThrownBy(() -> keyless(new KafkaPartitioner(), "c", FOUR))
                .isInstanceOf(KafkaException.class)
                .hasMessageContaining("'c' has no partitions");
    }

    @Test
    void eachTopicRotatesStrictlyThroughRefreshesOfMetadata() {
        KafkaPartitioner partitioner = configured(ROUND_ROBIN);
        int start = keyless(partitioner, "a", FOUR);

        for (int i = 1; i < 20; i++) {
            keyless(partitioner, "b", FOUR);
            partitioner.partition("a", null, EMPTY, null, null, FOUR);
            assertThat(keyless(partitioner, "a", cluster(TOPICS, 4))).isEqualTo((start + i) % 4);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sticky", "round-robin"})
    void shortLivedProducersStartEverywhere(String keyless) {
        assertThat(reached(() -> keyless(configured(Map.of("hashrange.keyless", keyless)), "a", FOUR)))
                .containsOnly(0, 1, 2, 3);
    }

    @ParameterizedTest
    @CsvSource({"none, 10", "lz4, 40"})
    void aStickyTurnLastsForABatch(String compression, int recordsInABatch) {
        KafkaPartitioner partitioner = configured(Map.of("batch.size", "1000", "compression.type", compression));
        IntSupplier hundredBytes = () -> partitioner.partition("a", null, null, null, new byte[90], FOUR);
        int start = hundredBytes.getAsInt();

        for (int i = 1; i < 100; i++) {
            assertThat(hundredBytes.getAsInt()).isEqualTo((start + i / recordsInABatch) % 4);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5, 50})
    void stickyIsEvenForEmptyAndOversizedRecords(int batchSize) {
        KafkaPartitioner partitioner = configured(Map.of("batch.size", batchSize));

        assertThat(IntStream.range(0, 1000)
                        .mapToObj(i -> keyless(partitioner, "a", FOUR))
                        .collect(groupingBy(identity(), counting())))
                .isEqualTo(Map.of(0, 250L, 1, 250L, 2, 250L, 3, 250L));
    }

    @Test
    void aStickyTurnEndsWhenItsPartitionLosesItsLeader() {
        KafkaPartitioner partitioner = configured(Map.of());
        int first = keyless(partitioner, "a", FOUR);

        assertThat(keyless(partitioner, "a", cluster(TOPICS, 4, first))).isNotEqualTo(first);
    }

    @Test
    void keylessRecordsKeepToLivePartitionsThatTheLayoutUses() {
        RangeTable drained = RangeTable.even(4).merge(1, 0);
        KafkaPartitioner partitioner =
                configured(Map.of("hashrange.layout.a", drained.toText(), "hashrange.keyless", "round-robin"));
        Cluster oneDown = cluster(TOPICS, 6, 2);
        Cluster allInUseDown = cluster(TOPICS, 6, 0, 2, 3);

        assertThat(reached(() -> keyless(partitioner, "a", oneDown))).containsOnly(0, 3);
        assertThat(reached(() -> keyless(partitioner, "b", oneDown))).containsOnly(0, 1, 3, 4, 5);
        assertThat(reached(() -> keyless(partitioner, "a", allInUseDown))).containsOnly(0, 2, 3);
    }

    @Test
    void anAnswerIsRepeatedOnlyOnceAndOnlyForItsOwnBatch() {
        KafkaPartitioner partitioner = configured(ROUND_ROBIN);
        partitioner.onNewBatch("a", FOUR, 0);
        int first = keyless(partitioner, "a", FOUR);

        partitioner.onNewBatch("a", FOUR, first);
        assertThat(keyless(partitioner, "a", FOUR)).isEqualTo(first);
        partitioner.onNewBatch("a", FOUR, first);
        assertThat(keyless(partitioner, "a", FOUR)).isEqualTo((first + 1) % 4);
        partitioner.onNewBatch("b", FOUR, (first + 1) % 4);
        assertThat(keyless(partitioner, "a", FOUR)).isEqualTo((first + 2) % 4);
        partitioner.onNewBatch("a", FOUR, first);
        int last = keyless(partitioner, "a", FOUR);
        assertThat(last).isEqualTo((first + 3) % 4);
        partitioner.onNewBatch("a", FOUR, last);
        assertThat(keyless(partitioner, "a", cluster(TOPICS, 4, last))).isNotEqualTo(last);
    }

    private static int keyless(KafkaPartitioner partitioner, String topic, Cluster cluster) {
        return partitioner.partition(topic, null, null, null, null, cluster);
    }

    private static Set<Integer> reached(IntSupplier partitions) {
        return IntStream.generate(partitions).limit(1000).boxed().collect(Collectors.toSet());
    }
}
