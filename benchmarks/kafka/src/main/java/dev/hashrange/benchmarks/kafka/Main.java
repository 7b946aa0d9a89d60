package dev.hashrange.benchmarks.kafka;

import java.util.List;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the benchmarks. Its arguments are the suite, and whether to make only a quick pass. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        String suite = args[0];
        boolean quick = Boolean.parseBoolean(args[1]);
        if (!List.of("all", "partition", "producer").contains(suite)) {
            throw new IllegalArgumentException("Unknown suite '" + suite + "': use all, partition or producer");
        }
        if (!suite.equals("producer")) {
            TimeValue iteration = TimeValue.milliseconds(quick ? 150 : 400);
            new Runner(new OptionsBuilder()
                            .include(PartitionBenchmark.class.getName())
                            .addProfiler(GCProfiler.class)
                            .forks(quick ? 1 : 3)
                            .warmupIterations(4)
                            .warmupTime(iteration)
                            .measurementIterations(quick ? 3 : 5)
                            .measurementTime(iteration)
                            .shouldFailOnError(true)
                            .build())
                    .run();
        }
        if (!suite.equals("partition")) {
            ProducerBenchmark.run(quick ? 1 : 7);
        }
    }
}
