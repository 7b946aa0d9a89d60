package dev.hashrange.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the chosen contenders in one JMH run, and writes the table and the chart. */
public final class Main {
    private Main() {}

    /** Takes {@code full} or {@code quick}, a regular expression for "section / row / contender", and the hardware. */
    public static void main(String[] args) throws IOException, RunnerException {
        if (args.length != 3 || !List.of("full", "quick").contains(args[0])) {
            throw new IllegalArgumentException("usage: benchmarks/run [full|quick] [regex], but got " + List.of(args));
        }
        boolean full = args[0].equals("full");
        Pattern filter = Pattern.compile(args[1]);
        int forks = full ? 3 : 1;
        int iterations = 3;
        TimeValue time = TimeValue.milliseconds(100);
        ChainedOptionsBuilder options = new OptionsBuilder()
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(forks)
                .warmupIterations(4)
                .warmupTime(time)
                .measurementIterations(iterations)
                .measurementTime(time)
                // A small young generation is soon reused, so peers that allocate pay for no page faults.
                // While it has a backlog from set-up, the JIT would stop profiling, and inline in some forks but not
                // others.
                .jvmArgs("-Xms1g", "-Xmx1g", "-Xmn64m", "-XX:+UseG1GC", "-XX:Tier3DelayOn=1000000")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true);
        List<Row> rows = Race.rows();
        options.include("^$");
        for (String benchmark : List.of("alone", "contended")) {
            String[] ids = rows.stream()
                    .filter(row -> (row.threads == 1) == benchmark.equals("alone"))
                    .flatMap(row -> row.contenders.stream().map(row::id))
                    .filter(filter.asPredicate())
                    .toArray(String[]::new);
            if (ids.length > 0) {
                options.include("Race\\." + benchmark).param(benchmark, ids);
            }
        }

        Map<String, Report.Score> scores = new HashMap<>();
        for (RunResult result : new Runner(options.build()).run()) {
            String id = result.getParams().getParam(result.getParams().getThreads() == 1 ? "alone" : "contended");
            scores.put(
                    id,
                    new Report.Score(
                            result.getPrimaryResult().getStatistics().getPercentile(50),
                            result.getSecondaryResults()
                                    .get("gc.alloc.rate.norm")
                                    .getStatistics()
                                    .getPercentile(50)));
        }
        String method = "%s %s on %s. Medians of %d x %d iterations of %d ms (forks x iterations)."
                .formatted(
                        System.getProperty("java.vm.name"),
                        Runtime.version(),
                        args[2],
                        forks,
                        iterations,
                        time.getTime());
        boolean publish = full && args[1].isEmpty();
        Path folder = Files.createDirectories(Path.of(publish ? "docs/results" : "benchmarks/target/results"));
        System.out.println(
                new Report(rows, scores, method).write(folder, Runtime.version().feature()));
    }
}
