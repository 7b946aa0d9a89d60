package dev.hashrange.spark;

import dev.hashrange.hash.HashFunction;
import dev.hashrange.layout.Layout;
import dev.hashrange.plan.RepartitionPlan;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Changes layout without a shuffle: each partition filters the parent partitions that overlap it. A filter would drop
 * a misplaced row without a trace, so every row is first checked against the partition it came from.
 *
 * @param <K> the type of a key
 * @param <V> the type of a value
 */
class RepartitionedRdd<K, V> extends NarrowRdd<K, V> implements ScalaInterop.PreferredLocations {
    private static final long serialVersionUID = 1;

    private final SparkPartitioner from;
    private final SparkPartitioner to;
    private final transient Reads reads;

    RepartitionedRdd(RDD<Tuple2<K, V>> parent, Reads reads) {
        this(parent, reads, SparkPartitioner.of(reads.to()));
    }

    private RepartitionedRdd(RDD<Tuple2<K, V>> parent, Reads reads, SparkPartitioner to) {
        super(to, new Link<>(parent, reads::inputsOf));
        this.from = SparkPartitioner.of(reads.from());
        this.to = to;
        this.reads = reads;
    }

    /** Moves nothing, and only checks. */
    RepartitionedRdd(RDD<Tuple2<K, V>> parent, Layout layout) {
        this(parent, new Reads(RepartitionPlan.between(layout, layout)));
    }

    final RDD<Tuple2<K, V>> source() {
        return parentAt(0);
    }

    final Layout sourceLayout() {
        return from.layout();
    }

    @Override
    public Seq<String> getPreferredLocations(Partition split) {
        if (context().isLocal() || from.equals(to)) {
            return ScalaInterop.seq(List.of());
        }
        // Left to itself, Spark would go to the first input, however little of it is wanted.
        return ScalaInterop.seq(
                reads.nearest(split.index(), input -> CachedBlock.holders(CachedBlock.find(source(), input))));
    }

    @Override
    public final Iterator<Tuple2<K, V>> compute(Partition split, TaskContext context) {
        return new Rows(split, context);
    }

    private final class Rows extends AbstractIterator<Tuple2<K, V>> {
        private final Layout fromLayout = from.layout();
        private final Layout toLayout = to.layout();
        private final HashFunction function = fromLayout.hashFunction();
        private final TaskContext context;
        private final int output;
        private final Partition[] inputs;
        private int opened;
        private int input;
        private @Nullable Iterator<Tuple2<K, V>> rows;
        private @Nullable Tuple2<K, V> next;

        Rows(Partition split, TaskContext context) {
            this.context = context;
            this.output = split.index();
            this.inputs = inputs(split, 0);
        }

        @Override
        public boolean hasNext() {
            while (next == null) {
                next = rows == null ? null : firstWanted(rows);
                if (next == null) {
                    if (opened == inputs.length) {
                        return false;
                    }
                    input = inputs[opened].index();
                    rows = source().iterator(inputs[opened++], context);
                }
            }
            return true;
        }

        private @Nullable Tuple2<K, V> firstWanted(Iterator<Tuple2<K, V>> candidates) {
            while (candidates.hasNext()) {
                Tuple2<K, V> row = candidates.next();
                if (destinationOf(row._1()) == output) {
                    return row;
                }
            }
            return null;
        }

        @Override
        public Tuple2<K, V> next() {
            Tuple2<K, V> row = hasNext() ? next : null;
            if (row == null) {
                throw new NoSuchElementException();
            }
            next = null;
            return row;
        }

        private int destinationOf(@Nullable K key) {
            if (key == null) {
                requireAtHome(null, SparkPartitioner.NULL_KEY_PARTITION);
                return SparkPartitioner.NULL_KEY_PARTITION;
            }
            int hash = SparkKeys.hash(function, key);
            requireAtHome(key, fromLayout.partitionOfHash(hash));
            return toLayout.partitionOfHash(hash);
        }

        private void requireAtHome(@Nullable K key, int home) {
            if (home != input) {
                throw new IllegalStateException(
                        "Key " + SparkKeys.describe(key) + " is in partition " + input + " of RDD "
                                + source().id() + ", but its layout (" + fromLayout + ") puts it in partition " + home
                                + ". Either assumePartitioned was given the wrong layout or order of partitions, or keys were"
                                + " changed in place or under preservesPartitioning."
                                + " To place the rows afresh, repartition with ShuffleMode.ALWAYS");
            }
        }
    }
}
