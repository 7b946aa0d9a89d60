package dev.hashrange.benchmarks.spark;

import dev.hashrange.spark.PairRdds;
import dev.hashrange.spark.ShuffleMode;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import scala.Tuple2;

/** One job, done by stock Spark and by hashrange. Each way returns a checksum that touches every key and value. */
record Operation(
        String label, List<Integer> parentCounts, ToLongFunction<Parents> stock, ToLongFunction<Parents> ours) {
    /** The parent with a given partition count. */
    interface Parents extends IntFunction<JavaPairRDD<Long, byte[]>> {}

    private interface Digest<V> extends ToLongFunction<V>, Serializable {}

    static Operation repartition(int from, int to) {
        return repartition(from, to, ShuffleMode.AUTO);
    }

    static Operation repartition(int from, int to, ShuffleMode mode) {
        Digest<byte[]> digest = value -> value[0];
        return new Operation(
                from + " to " + to + (mode == ShuffleMode.AUTO ? "" : " " + mode),
                List.of(from),
                parents -> checksum(parents.apply(from).partitionBy(new HashPartitioner(to)), digest),
                parents -> checksum(PairRdds.repartition(parents.apply(from), to, mode), digest));
    }

    /** Stock Spark keeps the partitioner of the wider side, so it too moves only the other. */
    static Operation join(int left, int right) {
        Digest<Tuple2<byte[], byte[]>> digest = pair -> pair._1()[0] * 257L + pair._2()[0];
        return new Operation(
                "join " + left + " x " + right,
                List.of(left, right),
                parents -> checksum(parents.apply(left).join(parents.apply(right)), digest),
                parents -> checksum(PairRdds.join(parents.apply(left), parents.apply(right)), digest));
    }

    static Operation cogroup(int left, int right) {
        Digest<Tuple2<Iterable<byte[]>, Iterable<byte[]>>> digest = group ->
                group._1().iterator().next()[0] * 257L + group._2().iterator().next()[0];
        return new Operation(
                "cogroup " + left + " x " + right,
                List.of(left, right),
                parents -> checksum(parents.apply(left).cogroup(parents.apply(right)), digest),
                parents -> checksum(PairRdds.cogroup(parents.apply(left), parents.apply(right)), digest));
    }

    private static <V> long checksum(JavaPairRDD<Long, V> rdd, Digest<V> digest) {
        return rdd.mapPartitions(rows -> {
                    long sum = 0;
                    while (rows.hasNext()) {
                        Tuple2<Long, V> row = rows.next();
                        sum += (row._1() + 1) * (2 * digest.applyAsLong(row._2()) + 1);
                    }
                    return List.of(sum).iterator();
                })
                .reduce(Long::sum);
    }
}
