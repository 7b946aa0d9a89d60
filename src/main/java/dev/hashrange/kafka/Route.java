package dev.hashrange.kafka;

import dev.hashrange.RoundRobinPartitioner;
import dev.hashrange.layout.Layout;
import java.util.List;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;

/**
 * All that a record needs to know about its topic, worked out once for each version of the cluster's metadata.
 *
 * @param shortestKey the length below which a key counts as no key
 */
record Route(String topic, Layout layout, long shortestKey, KeylessRotation keyless) {
    static Route of(String topic, Cluster cluster, Settings settings, RoundRobinPartitioner turns) {
        List<PartitionInfo> all = cluster.partitionsForTopic(topic);
        if (all.isEmpty()) {
            throw new KafkaException("Topic '" + topic + "' has no partitions in the producer's metadata");
        }
        TopicPlacement placement = settings.placementOf(topic);
        Layout layout = placement.layout(topic, all.size());
        int[] available = inUse(cluster.availablePartitionsForTopic(topic), layout);
        int[] targets = available.length > 0 ? available : inUse(all, layout);
        long shortestKey = settings.ignoresKeys() ? Long.MAX_VALUE : placement.shortestKey();
        return new Route(topic, layout, shortestKey, new KeylessRotation(targets, turns, settings.stickyBytes()));
    }

    /** Leaves out what a layout has not reached yet, or has drained. Sorts, as brokers list them in any order. */
    private static int[] inUse(List<PartitionInfo> partitions, Layout layout) {
        return partitions.stream()
                .mapToInt(PartitionInfo::partition)
                .filter(partition -> partition < layout.partitions() && layout.hashCount(partition) > 0)
                .sorted()
                .toArray();
    }
}
