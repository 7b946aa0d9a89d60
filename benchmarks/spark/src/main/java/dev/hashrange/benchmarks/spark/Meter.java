package dev.hashrange.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;

/** Measures one job at a time. */
final class Meter extends SparkListener {
    record Run(long checksum, double seconds, double cpuSeconds, double shuffleMegabytes, double networkMegabytes) {}

    /** Spark has no metric for the bytes of cached blocks that cross the network, but Linux has. */
    private static final Path LOOPBACK_BYTES = Path.of("/sys/class/net/lo/statistics/rx_bytes");

    private final SparkContext context;
    private final LongAdder shuffleBytes = new LongAdder();

    Meter(SparkContext context) {
        this.context = context;
        context.addSparkListener(this);
    }

    @Override
    public void onStageCompleted(SparkListenerStageCompleted stage) {
        shuffleBytes.add(stage.stageInfo().taskMetrics().shuffleWriteMetrics().bytesWritten());
    }

    Run measure(LongSupplier job) throws IOException, TimeoutException {
        context.listenerBus().waitUntilEmpty();
        shuffleBytes.reset();
        int firstShuffle = context.newShuffleId() + 1;
        long networkBefore = loopbackBytes();
        double cpuBefore = cpuSeconds();
        long start = System.nanoTime();

        long checksum = job.getAsLong();

        double seconds = (System.nanoTime() - start) / 1e9;
        double cpuSeconds = cpuSeconds() - cpuBefore;
        long networkBytes = loopbackBytes() - networkBefore;
        context.listenerBus().waitUntilEmpty();
        // Spark would delete these files at some later garbage collection, during another measurement.
        for (int shuffle = firstShuffle, end = context.newShuffleId(); shuffle < end; shuffle++) {
            context.cleaner().get().doCleanupShuffle(shuffle, true);
        }
        return new Run(checksum, seconds, cpuSeconds, shuffleBytes.sum() / 1e6, networkBytes / 1e6);
    }

    /** Of the driver and its executors. Other work on the machine disturbs this less than it does elapsed time. */
    private static double cpuSeconds() {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToDouble(time -> time.toMillis() / 1e3)
                .sum();
    }

    private static long loopbackBytes() throws IOException {
        return Long.parseLong(Files.readAllLines(LOOPBACK_BYTES).get(0));
    }
}
