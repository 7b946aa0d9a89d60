package dev.hashrange.kafka;

import static dev.hashrange.kafka.Clusters.cluster;
import static dev.hashrange.kafka.Clusters.configured;
import static dev.hashrange.kafka.Clusters.placement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hashrange.compat.Preset;
import dev.hashrange.hash.HashFunction;
import dev.hashrange.internal.Names;
import dev.hashrange.layout.RangeTable;
import dev.hashrange.layout.Scheme;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String TABLE = RangeTable.even(5).resize(7).toText();

    @ParameterizedTest
    @CsvSource({
        "hashrange.placement, ' KAFKA_GO-Hash '",
        "' HashRange.Placement ', kafka-go-hash",
        "HASHRANGE_PLACEMENT, kafka-go-hash",
        "hash-range.placement.My_topic.v-1, kafka_go_hash",
        "'Hashrange-Placement-My_topic.v-1 ', Kafka-Go-Hash"
    })
    void spellingDoesNotMatter(String name, String value) {
        assertThat(placement(Map.of(name, value), "My_topic.v-1"))
                .isEqualTo(placement(Map.of("hashrange.placement", "kafka-go-hash"), "a"))
                .isNotEqualTo(placement(Map.of(), "a"));
    }

    @Test
    void spellingDoesNotMatterInALayout() {
        for (String clean : List.of(TABLE, Preset.KAFKA_JAVA.layout(7).toText())) {
            String typed =
                    " " + clean.toUpperCase(Locale.ROOT).replace("-MOD", "_MOD").replace(" ", " \t ") + "\n";

            assertThat(placement(Map.of("hashrange.layout.a", typed), "a"))
                    .isEqualTo(placement(Map.of("hashrange.layout.a", clean), "a"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hashrange",
                "hashrange.",
                "hashrange.placment",
                "hashrange.placements.a",
                "hashrange.layout",
                "hashrange.keyless.a",
                "producer.hashrange.placement"
            })
    void anUnknownNameListsTheChoices(String name) {
        assertRefused(Map.of(name, "sticky"), "'" + name + "'", "hashrange.layout.<topic>", "hashrange.keyless");
    }

    @ParameterizedTest
    @CsvSource({
        "hashrange.placement, spark-sql, 'hash-range, hash-modulus, kafka-java, librdkafka, sarama, kafka-go-hash'",
        "hashrange.placement.a, '', hash-range",
        "hashrange.placement.a, , non null",
        "hashrange.placement., sarama, Invalid topic",
        "hashrange.placement.orders-*, sarama, Invalid topic",
        "hashrange.keyless, random, 'sticky, round-robin'",
        "hashrange.layout.a, 12, hashrange/1",
        "hashrange.layout.a, hashrange/1 partitions=12 hash=murmur3, scheme",
        "partitioner.ignore.keys, yes, true or false",
        "batch.size, -1, at least 0"
    })
    void aBadValueNamesItsSettingAndTheCause(String name, String value, String cause) {
        assertRefused(Collections.singletonMap(name, value), name, cause);
    }

    @Test
    void aLayoutWithTheCallersOwnHashIsRefused() {
        HashFunction own = HashFunction.named("mine", (key, offset, length) -> length);

        assertRefused(
                Map.of("hashrange.layout.a", Scheme.HASH_RANGE.layout(4, own).toText()), "'mine' is not built in");
    }

    @ParameterizedTest
    @EnumSource(names = {"SPARK_RDD", "HIVE_V2"})
    void aLayoutWhoseHashRefusesBytesIsRefused(Preset preset) {
        assertRefused(Map.of("hashrange.layout.a", preset.layout(4).toText()), "serialized keys", "byte");
    }

    @Test
    void conflictsAreRefused() {
        assertRefused(
                Map.of("hashrange.placement.a", "sarama", "hashrange.layout.a", TABLE),
                "hashrange.placement.a is sarama",
                "hashrange.layout.a");
        assertRefused(Map.of("hashrange.placement", "sarama", "HASHRANGE_PLACEMENT", "librdkafka"), "another spelling");
        assertRefused(
                Map.of("partitioner.ignore.keys", " TRUE ", "hashrange.layout.a", TABLE),
                "hashrange.layout.a",
                "partitioner.ignore.keys");
    }

    @Test
    void settingsThatAgreeAreNoConflict() {
        String pinned = Preset.SARAMA.layout(7).toText();

        assertThat(placement(
                        Map.of(
                                "hashrange.placement.a", "sarama",
                                "HASHRANGE.PLACEMENT.a", "SARAMA",
                                "hashrange.layout.a", pinned,
                                "hashranger.other", "not ours"),
                        "a"))
                .isEqualTo(placement(Map.of("hashrange.layout.a", pinned), "a"));
    }

    @ParameterizedTest
    @CsvSource({"SHOP_ORDERS, similar name", "app-by-user-repartition, Kafka Streams"})
    void aTopicThatMayHaveMissedItsSettingMustGetItsOwn(String topic, String cause) {
        List<Integer> byDefault = placement(Map.of(), topic);

        assertThatThrownBy(() -> placement(Map.of("hashrange.placement.shop.orders", "sarama"), topic))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(cause, "'shop.orders'", "hashrange.placement." + topic);
        assertThat(placement(
                        Map.of(
                                "hashrange.placement.shop.orders",
                                "sarama",
                                "hashrange.placement." + topic,
                                "hash-range"),
                        topic))
                .isEqualTo(byDefault);
        assertThat(placement(Map.of("hashrange.placement.shop.orders", "hash-range"), topic))
                .isEqualTo(byDefault);
    }

    @Property(tries = 2000)
    void anyMapIsRefusedOrWorks(@ForAll("maps") Map<String, Object> settings) {
        KafkaPartitioner partitioner;
        try {
            partitioner = configured(settings);
        } catch (ConfigException e) {
            assertThat(settings.keySet())
                    .anyMatch(name -> Names.normalize(e.getMessage()).contains(Names.normalize(name)));
            return;
        }
        Cluster cluster = cluster(List.of("a"), 12);
        for (byte[] key : new byte[][] {null, {}, {1, 2, 3}}) {
            assertThat(partitioner.partition("a", null, key, null, key, cluster))
                    .isBetween(0, 11);
        }
    }

    @Provide
    Arbitrary<Map<String, Object>> maps() {
        Arbitrary<String> names = Arbitraries.oneOf(
                Arbitraries.of("hashrange.placement", "hashrange.keyless", "batch.size", "partitioner.ignore.keys"),
                Arbitraries.of("hashrange.placement.a", "hashrange.layout.a", "HASHRANGE.LAYOUT.a"),
                Arbitraries.strings().ofMaxLength(5).map(text -> "hashrange" + text));
        Arbitrary<Object> values = Arbitraries.<Object>oneOf(
                        Arbitraries.of("sarama", "librdkafka", "round-robin", "0", TABLE, true, 1, 2L, List.of()),
                        Arbitraries.integers().between(0, TABLE.length()).map(end -> TABLE.substring(0, end)),
                        Arbitraries.of(Preset.class)
                                .map(preset -> preset.layout(3).toText()),
                        Arbitraries.strings().ofMaxLength(5))
                .injectNull(0.05);
        return Arbitraries.maps(names, values).ofMaxSize(3);
    }

    private static void assertRefused(Map<String, ?> settings, String... explanation) {
        assertThatThrownBy(() -> configured(settings))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(explanation);
    }
}
