package dev.hashrange.kafka;

import dev.hashrange.Partitioner;
import dev.hashrange.RoundRobinPartitioner;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Caches each topic's route. Kafka's {@link Cluster} is immutable, so its identity tells when routes are stale.
 *
 * <p>The volatile reads of a concurrent map cost as much as hashing a short key, so readers here use plain ones. That
 * is safe because tables and routes have only final fields, and a reader that misses looks again under the lock.
 */
@SuppressWarnings("ReferenceEquality")
final class Routes {
    private final Settings settings;

    // These outlive the routes, so that new metadata does not restart a rotation.
    private final Map<String, RoundRobinPartitioner> turns = new HashMap<>();

    private Table table = new Table(Cluster.empty());

    /** Open addressing. Only the cluster's topics get a route, so most slots stay free and every search ends. */
    private static final class Table {
        final Cluster cluster;
        final @Nullable Route[] slots;

        Table(Cluster cluster) {
            this.cluster = cluster;
            this.slots = new Route[8 * Integer.highestOneBit(cluster.topics().size() + 1)];
        }

        @Nullable
        Route find(String topic) {
            for (int slot = topic.hashCode(); ; slot++) {
                Route route = slots[slot & (slots.length - 1)];
                if (route == null || route.topic().equals(topic)) {
                    return route;
                }
            }
        }

        void add(Route route) {
            int slot = route.topic().hashCode();
            while (slots[slot & (slots.length - 1)] != null) {
                slot++;
            }
            slots[slot & (slots.length - 1)] = route;
        }
    }

    Routes(Settings settings) {
        this.settings = settings;
    }

    Route get(String topic, Cluster cluster) {
        Table known = table;
        Route route = known.cluster == cluster ? known.find(topic) : null;
        return route != null ? route : findOrAdd(topic, cluster);
    }

    private synchronized Route findOrAdd(String topic, Cluster cluster) {
        if (table.cluster != cluster) {
            table = new Table(cluster);
        }
        Route route = table.find(topic);
        if (route == null) {
            route = Route.of(topic, cluster, settings, turns.computeIfAbsent(topic, name -> Partitioner.roundRobin()));
            table.add(route);
        }
        return route;
    }
}
