package dev.hashrange;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundRobinPartitionerTest {
    @Test
    void passesTheHighestInt() {
        RoundRobinPartitioner rotation = Partitioner.roundRobinFrom(Integer.MAX_VALUE);
        assertThat(IntStream.range(0, 4).map(i -> rotation.next(3))).containsExactly(1, 2, 0, 1);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -3, (1L << 31) - 3, (1L << 32) - 3, Long.MAX_VALUE - 3, Long.MIN_VALUE})
    void noBoundaryRepeatsOrSkipsATurn(long start) {
        for (int n : new int[] {1, 3, 7, Integer.MAX_VALUE}) {
            RoundRobinPartitioner rotation = Partitioner.roundRobinFrom(start);
            for (int turn = 0; turn < 10; turn++) {
                BigInteger expected =
                        BigInteger.valueOf(start).add(BigInteger.valueOf(turn)).mod(BigInteger.valueOf(n));
                assertThat(rotation.partition((String) null, n)).isEqualTo(expected.intValueExact());
            }
        }
    }

    @Test
    void shortLivedRotationsSpread() {
        // The start is random, so this misses a partition once in 10^36 runs.
        assertThat(IntStream.range(0, 1000)
                        .map(i -> Partitioner.roundRobin().next(12))
                        .distinct())
                .hasSize(12);
    }

    @Test
    void instancesDoNotShareTurns() {
        RoundRobinPartitioner first = Partitioner.roundRobin();
        RoundRobinPartitioner second = Partitioner.roundRobin();
        int[] turns = IntStream.range(0, 8)
                .map(i -> i % 2 == 0 ? first.next(4) : 4 + second.next(4))
                .toArray();
        assertThat(turns).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void staysStrictUnderThreadsAndBatches() throws Exception {
        int threads = 7;
        RoundRobinPartitioner rotation = Partitioner.roundRobinFrom((1L << 32) - 100_000);
        CyclicBarrier start = new CyclicBarrier(threads);
        Callable<int[]> worker = () -> {
            int[] load = new int[threads];
            int[] batch = new int[3];
            start.await();
            for (int i = 0; i < 50_000; i++) {
                load[rotation.next(threads)]++;
                rotation.partitionAll(batch, threads, batch);
                Arrays.stream(batch).forEach(partition -> load[partition]++);
            }
            return load;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            int[] total = new int[threads];
            for (Future<int[]> result : pool.invokeAll(Collections.nCopies(threads, worker))) {
                int[] load = result.get();
                Arrays.setAll(total, partition -> total[partition] + load[partition]);
            }
            assertThat(total).containsOnly(200_000);
        } finally {
            pool.shutdown();
        }
    }
}
