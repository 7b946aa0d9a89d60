package dev.hashrange.benchmarks;

import dev.hashrange.benchmarks.Row.Pass;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.ThreadParams;

/** The JMH harness. A parameter picks one contender of one row, so each has its forks, and its JIT, to itself. */
public class Race {
    static List<Row> rows() {
        return Stream.of(HashRows.all(), KeyRows.all(), RotationRows.all(), PresetRows.all(), BulkRows.all())
                .flatMap(List::stream)
                .toList();
    }

    /** A contender's pass, and a result array for each thread. */
    public abstract static class Entry {
        private Pass pass;
        private int[][] outs;

        void enter(String id) {
            for (Row row : rows()) {
                for (Row.Contender contender : row.contenders) {
                    if (row.id(contender).equals(id)) {
                        pass = contender.setUp().get();
                        outs = new int[row.threads][row.operations];
                    }
                }
            }
            System.gc(); // packs the keys together, alike for everyone
        }

        Object run(ThreadParams thread) {
            return pass.run(outs[thread.getThreadIndex()]);
        }
    }

    @State(Scope.Benchmark)
    public static class Alone extends Entry {
        @Param("")
        public String alone;

        @Setup
        public void setUp() {
            enter(alone);
        }
    }

    @State(Scope.Benchmark)
    public static class Contended extends Entry {
        @Param("")
        public String contended;

        @Setup
        public void setUp() {
            enter(contended);
        }
    }

    @Benchmark
    public Object alone(Alone entry, ThreadParams thread) {
        return entry.run(thread);
    }

    @Benchmark
    @Threads(2)
    public Object contended(Contended entry, ThreadParams thread) {
        return entry.run(thread);
    }
}
