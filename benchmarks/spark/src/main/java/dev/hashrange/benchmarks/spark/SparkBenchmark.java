package dev.hashrange.benchmarks.spark;

import static dev.hashrange.benchmarks.spark.Operation.cogroup;
import static dev.hashrange.benchmarks.spark.Operation.join;
import static dev.hashrange.benchmarks.spark.Operation.repartition;

import dev.hashrange.benchmarks.spark.Meter.Run;
import dev.hashrange.it.spark.Topology;
import dev.hashrange.spark.ShuffleMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Times each operation by stock Spark and by hashrange in turn, and prints a Markdown table. */
public final class SparkBenchmark {
    private static final int EXECUTOR_MEGABYTES = 4096;

    private final int rows;
    private final int warmUps;
    private final int runs;
    private final Pattern only;

    private SparkBenchmark(boolean quick, Pattern only) {
        this.rows = quick ? 100_000 : 4_000_000;
        this.warmUps = quick ? 0 : 1;
        this.runs = quick ? 1 : 5;
        this.only = only;
    }

    /** Takes "true" for a quick run, and a pattern that selects rows. */
    public static void main(String[] args) throws Exception {
        SparkBenchmark benchmark = new SparkBenchmark(Boolean.parseBoolean(args[0]), Pattern.compile(args[1]));
        System.out.println(
                "| topology, parent, operation | stock s | hashrange s | ratio | CPU ratio | shuffle MB | network MB |");
        System.out.println("|---|--:|--:|--:|--:|--:|--:|");
        for (Topology topology : Topology.values()) {
            if (Arrays.stream(Parent.values())
                    .anyMatch(parent -> !benchmark.selected(topology, parent).isEmpty())) {
                benchmark.run(topology);
            }
        }
    }

    /** The growths to 96 from objects and to 36 from bytes are the largest that the default still reads in place. */
    private static List<Operation> operationsOn(Parent parent) {
        return switch (parent) {
            case CACHED ->
                List.of(repartition(12, 16), repartition(16, 12), repartition(12, 96), join(12, 16), cogroup(12, 16));
            case SCATTERED -> List.of(repartition(12, 16), repartition(12, 13), join(12, 16));
            case SERIALIZED ->
                List.of(
                        repartition(12, 16),
                        repartition(12, 36),
                        repartition(12, 96),
                        repartition(12, 96, ShuffleMode.NEVER));
            case SHUFFLE_FILES -> List.of(repartition(12, 36));
            case NO_LAYOUT -> List.of(repartition(12, 16));
        };
    }

    /** Stock Spark at its fastest on these rows, which do not compress. */
    private static SparkConf conf() {
        return new SparkConf()
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.kryo.referenceTracking", "false")
                .set("spark.shuffle.compress", "false")
                // Executors talk as they would from separate hosts, rather than read each other's disks.
                .set("spark.shuffle.readHostLocalDisk", "false")
                .set(
                        "spark.executor.extraJavaOptions",
                        "-XX:+UseParallelGC -XX:+UseTransparentHugePages -Xms" + EXECUTOR_MEGABYTES + "m");
    }

    private void run(Topology topology) throws Exception {
        try (JavaSparkContext spark = topology.start(conf(), EXECUTOR_MEGABYTES)) {
            Meter meter = new Meter(spark.sc());
            warmUp(spark, meter);
            for (Parent parent : Parent.values()) {
                Map<Integer, JavaPairRDD<Long, byte[]>> parents = new HashMap<>();
                for (Operation operation : selected(topology, parent)) {
                    for (int count : operation.parentCounts()) {
                        parents.computeIfAbsent(count, partitions -> parent.build(spark, rows, partitions));
                    }
                    compare(label(topology, parent, operation), operation, parents::get, meter);
                }
                parents.values().forEach(rdd -> rdd.unpersist(true));
            }
        }
    }

    private List<Operation> selected(Topology topology, Parent parent) {
        return operationsOn(parent).stream()
                .filter(operation -> parent != Parent.SCATTERED || topology == Topology.TWO_EXECUTORS)
                .filter(operation ->
                        only.matcher(label(topology, parent, operation)).find())
                .toList();
    }

    private static String label(Topology topology, Parent parent, Operation operation) {
        return topology + ", " + parent.label + ", " + operation.label();
    }

    /** Gets Spark's scheduler and both contenders compiled, on few rows. */
    private void warmUp(JavaSparkContext spark, Meter meter) throws Exception {
        JavaPairRDD<Long, byte[]> small = Parent.CACHED.build(spark, rows / 40, 12);
        Operation operation = repartition(12, 16);
        for (int round = 0; round < 8 * warmUps; round++) {
            runBoth(operation, count -> small, meter, round);
        }
        small.unpersist(true);
    }

    private void compare(String label, Operation operation, Operation.Parents parents, Meter meter) throws Exception {
        List<Run> stock = new ArrayList<>();
        List<Run> ours = new ArrayList<>();
        for (int round = -warmUps; round < runs; round++) {
            Round both = runBoth(operation, parents, meter, round);
            if (round >= 0) {
                stock.add(both.stock());
                ours.add(both.ours());
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f | %.2f | %.2f | %.0f / %.0f | %.0f / %.0f |%n",
                label,
                median(stock, Run::seconds),
                median(ours, Run::seconds),
                median(stock, Run::seconds) / median(ours, Run::seconds),
                median(stock, Run::cpuSeconds) / median(ours, Run::cpuSeconds),
                median(stock, Run::shuffleMegabytes),
                median(ours, Run::shuffleMegabytes),
                median(stock, Run::networkMegabytes),
                median(ours, Run::networkMegabytes));
    }

    private record Round(Run stock, Run ours) {}

    /** They take turns to go first, as each leaves garbage and disk work to the next. */
    private static Round runBoth(Operation operation, Operation.Parents parents, Meter meter, int round)
            throws Exception {
        Run stock;
        Run ours;
        if (round % 2 == 0) {
            stock = meter.measure(() -> operation.stock().applyAsLong(parents));
            ours = meter.measure(() -> operation.ours().applyAsLong(parents));
        } else {
            ours = meter.measure(() -> operation.ours().applyAsLong(parents));
            stock = meter.measure(() -> operation.stock().applyAsLong(parents));
        }
        if (stock.checksum() != ours.checksum()) {
            throw new IllegalStateException(operation.label() + " gave different rows: " + stock + ", " + ours);
        }
        return new Round(stock, ours);
    }

    private static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
        return runs.stream().mapToDouble(figure).sorted().toArray()[runs.size() / 2];
    }
}
