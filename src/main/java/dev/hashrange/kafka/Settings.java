package dev.hashrange.kafka;

import static dev.hashrange.kafka.SettingName.KEYLESS;
import static dev.hashrange.kafka.SettingName.LAYOUT;
import static dev.hashrange.kafka.SettingName.PLACEMENT;
import static org.apache.kafka.clients.producer.ProducerConfig.BATCH_SIZE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.COMPRESSION_TYPE_CONFIG;
import static org.apache.kafka.clients.producer.ProducerConfig.PARTITIONER_IGNORE_KEYS_CONFIG;
import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;

import dev.hashrange.internal.Names;
import dev.hashrange.layout.Layout;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.NonNullValidator;
import org.apache.kafka.common.config.ConfigException;

/** The checked settings of both partitioners. Immutable. Whatever is wrong with them is a {@link ConfigException}. */
final class Settings {
    /** The topics that Streams fills by key, so that they line up with another: for joins, groups and foreign keys. */
    private static final Pattern STREAMS_REPARTITION_TOPIC =
            Pattern.compile("-(repartition|subscription-registration-topic|SUBSCRIPTION-REGISTRATION-\\d+-topic)$");

    /** A batch is measured after compression, but a partitioner sees records before it. */
    private static final int TYPICAL_COMPRESSION = 4;

    private enum Keyless {
        STICKY,
        ROUND_ROBIN
    }

    private final TopicPlacement defaultPlacement;
    private final Map<String, TopicPlacement> topicPlacements = new TreeMap<>();
    private final boolean ignoresKeys;
    private final long stickyBytes;

    Settings(Map<?, ?> configs) {
        Map<String, SettingName> names = findOwnNames(configs);
        Map<String, Object> parsed = define(names.keySet()).parse(configs);
        Map<SettingName, Object> values = interpretAll(names, parsed);

        Placement defaultRule = (Placement) values.getOrDefault(new SettingName(PLACEMENT, ""), Placement.HASH_RANGE);
        defaultPlacement = new TopicPlacement(defaultRule, null);
        ignoresKeys = Boolean.TRUE.equals(parsed.get(PARTITIONER_IGNORE_KEYS_CONFIG));
        stickyBytes = values.get(new SettingName(KEYLESS, "")) == Keyless.ROUND_ROBIN ? 0 : bytesToFillABatch(parsed);

        for (SettingName name : values.keySet()) {
            if (ignoresKeys && !name.kind().equals(KEYLESS)) {
                throw new ConfigException(name + " places records by key, but " + PARTITIONER_IGNORE_KEYS_CONFIG
                        + " is true. Remove one of them.");
            }
            if (!name.topic().isEmpty()) {
                topicPlacements.put(name.topic(), combine(name.topic(), values, defaultRule));
            }
        }
    }

    boolean ignoresKeys() {
        return ignoresKeys;
    }

    /** Returns how many bytes of keyless records go to a partition before the next has its turn. */
    long stickyBytes() {
        return stickyBytes;
    }

    /** Returns a topic's placement. Refuses to apply the default where that is likely to be a silent mistake. */
    TopicPlacement placementOf(String topic) {
        TopicPlacement own = topicPlacements.get(topic);
        if (own != null) {
            return own;
        }
        boolean repartitions = STREAMS_REPARTITION_TOPIC.matcher(topic).find();
        topicPlacements.forEach((other, placement) -> {
            if (placement.equals(defaultPlacement)) {
                return;
            }
            if (blur(other).equals(blur(topic))) {
                throw unclear(topic, "the similar name '" + other + "' has one. Correct that name");
            }
            if (repartitions) {
                throw unclear(
                        topic,
                        "Kafka Streams may need it to line up with '" + other
                                + "', which has one. Give the operation a KafkaStreamsPartitioner");
            }
        });
        return defaultPlacement;
    }

    private static long bytesToFillABatch(Map<String, Object> parsed) {
        long batchSize = (Integer) Objects.requireNonNull(parsed.get(BATCH_SIZE_CONFIG));
        return "none".equals(parsed.get(COMPRESSION_TYPE_CONFIG)) ? batchSize : batchSize * TYPICAL_COMPRESSION;
    }

    /** Drops the differences that a slip, or a trip through an environment variable, makes to a topic's name. */
    private static String blur(String topic) {
        return Names.normalize(topic).replace('.', '-');
    }

    private static ConfigException unclear(String topic, String reasonAndRemedy) {
        return new ConfigException("Topic '" + topic + "' has no placement of its own, but " + reasonAndRemedy
                + ", or set " + new SettingName(PLACEMENT, topic) + " or " + new SettingName(LAYOUT, topic) + ".");
    }

    private static TopicPlacement combine(String topic, Map<SettingName, Object> values, Placement defaultRule) {
        SettingName ruleName = new SettingName(PLACEMENT, topic);
        SettingName layoutName = new SettingName(LAYOUT, topic);
        Placement rule = (Placement) values.get(ruleName);
        Layout stored = (Layout) values.get(layoutName);
        if (rule != null && stored != null && !rule.produces(stored)) {
            throw new ConfigException(ruleName + " is " + Names.of(rule) + ", but " + layoutName + " is not '"
                    + rule.layout(stored.partitions()).toText() + "'. Remove one of them.");
        }
        return new TopicPlacement(rule == null ? defaultRule : rule, stored);
    }

    /** Declares the settings that are present, since the names of topics cannot be known in advance. */
    private static ConfigDef define(Set<String> ownNames) {
        Map<String, ConfigKey> producers = ProducerConfig.configDef().configKeys();
        ConfigDef definition = new ConfigDef()
                .define(producers.get(BATCH_SIZE_CONFIG))
                .define(producers.get(COMPRESSION_TYPE_CONFIG))
                .define(producers.get(PARTITIONER_IGNORE_KEYS_CONFIG));
        for (String name : ownNames) {
            definition.define(
                    name, ConfigDef.Type.STRING, NO_DEFAULT_VALUE, new NonNullValidator(), Importance.HIGH, "");
        }
        return definition;
    }

    private static Map<String, SettingName> findOwnNames(Map<?, ?> configs) {
        Map<String, SettingName> names = new TreeMap<>();
        for (Object key : configs.keySet()) {
            if (key instanceof String typed) {
                SettingName.parse(typed).ifPresent(name -> names.put(typed, name));
            }
        }
        return names;
    }

    private static Map<SettingName, Object> interpretAll(Map<String, SettingName> names, Map<String, Object> texts) {
        Map<SettingName, Object> values = new HashMap<>();
        names.forEach((typed, name) -> {
            String text = String.valueOf(texts.get(typed));
            Object value = interpret(name.kind(), typed, text);
            Object earlier = values.put(name, value);
            if (earlier != null && !earlier.equals(value)) {
                throw new ConfigException(
                        "Setting '" + typed + "' and another spelling of " + name + " have different values");
            }
        });
        return values;
    }

    private static Object interpret(String kind, String typed, String text) {
        try {
            return switch (kind) {
                case PLACEMENT -> Names.find("placement", text, Placement.values());
                case KEYLESS -> Names.find("way to spread keyless records", text, Keyless.values());
                default -> usableLayout(text);
            };
        } catch (IllegalArgumentException e) {
            throw new ConfigException("Invalid value for " + typed + ": " + e.getMessage());
        }
    }

    private static Layout usableLayout(String text) {
        try {
            Layout layout = Layout.parse(text);
            // Some systems' hashes refuse bytes. Learn that now, and not from the first record.
            layout.partition(new byte[0]);
            return layout;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "expected a stored layout whose hash is built in and takes serialized keys: " + e.getMessage(), e);
        }
    }
}
