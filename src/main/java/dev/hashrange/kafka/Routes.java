package dev.hashrange.kafka;

import dev.hashrange.Partitioner;
import dev.hashrange.RoundRobinPartitioner;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.Cluster;

/** Caches each topic's route. Kafka's {@link Cluster} is immutable, so its identity tells when a route is stale. */
final class Routes {
    private final Settings settings;

    // These outlive the routes, so that new metadata does not restart a rotation.
    private final ConcurrentHashMap<String, RoundRobinPartitioner> turns = new ConcurrentHashMap<>();

    private volatile Snapshot snapshot = new Snapshot(Cluster.empty());

    private static final class Snapshot {
        final Cluster cluster;
        final ConcurrentHashMap<String, Route> routes = new ConcurrentHashMap<>();

        Snapshot(Cluster cluster) {
            this.cluster = cluster;
        }
    }

    Routes(Settings settings) {
        this.settings = settings;
    }

    @SuppressWarnings("ReferenceEquality")
    Route get(String topic, Cluster cluster) {
        Snapshot known = snapshot;
        if (known.cluster != cluster) {
            known = new Snapshot(cluster);
            snapshot = known;
        }
        Route route = known.routes.get(topic);
        return route != null ? route : known.routes.computeIfAbsent(topic, name -> create(name, cluster));
    }

    private Route create(String topic, Cluster cluster) {
        return Route.of(topic, cluster, settings, turns.computeIfAbsent(topic, name -> Partitioner.roundRobin()));
    }
}
