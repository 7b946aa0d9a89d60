package dev.hashrange.spark;

import dev.hashrange.layout.Layout;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/**
 * Rows that the caller says are placed by a layout. They are checked as they pass.
 *
 * @param <K> the type of a key
 * @param <V> the type of a value
 */
final class AssumedRdd<K, V> extends RepartitionedRdd<K, V> {
    private static final long serialVersionUID = 1;

    private final transient Neighbourhoods neighbourhoods;

    AssumedRdd(RDD<Tuple2<K, V>> parent, Layout layout) {
        super(parent, layout);
        this.neighbourhoods = new Neighbourhoods(parent.context(), layout.partitions());
    }

    @Override
    public Seq<String> getPreferredLocations(Partition split) {
        List<String> home = neighbourhoods.homeOf(split.index());
        if (home.isEmpty()) {
            return ScalaInterop.seq(home);
        }
        // Being near the data, where it is anywhere, matters more than being near the neighbours.
        List<String> nearData = ScalaInterop.preferredLocations(source(), split.index());
        return ScalaInterop.seq(nearData.isEmpty() ? home : nearData);
    }
}
