package dev.hashrange.kafka;

import dev.hashrange.layout.Layout;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Where the keys of one topic go: by its stored layout if it has one, and otherwise by its rule. */
record TopicPlacement(Placement rule, @Nullable Layout stored) {
    /** Returns the layout to use while the topic has that many partitions. */
    Layout layout(String topic, int partitions) {
        if (stored == null) {
            return rule.layout(partitions);
        }
        if (partitions < stored.partitions()) {
            throw new ConfigException("Topic '" + topic + "' has " + partitions + " partitions, but its layout needs "
                    + stored.partitions() + ". Add the partitions first, or correct the " + SettingName.LAYOUT
                    + " setting.");
        }
        return stored;
    }

    /** Returns the length below which a key counts as no key. Pinning a rule's count keeps its view of empty keys. */
    int shortestKey() {
        return rule.hashesEmptyKey() || (stored != null && !rule.produces(stored)) ? 0 : 1;
    }
}
