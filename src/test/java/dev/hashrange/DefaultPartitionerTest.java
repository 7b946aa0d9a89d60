package dev.hashrange;

import static dev.hashrange.Partitioner.hashModulus;
import static dev.hashrange.Partitioner.hashRange;
import static dev.hashrange.Partitioner.roundRobinFrom;
import static dev.hashrange.hash.HashFunction.crc32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DefaultPartitionerTest {
    @Test
    void onlyNullRotatesAndKeysTakeNoTurn() {
        DefaultPartitioner partitioner = DefaultPartitioner.of(hashRange(), roundRobinFrom(1));
        assertThat(partitioner.partition((byte[]) null, 12)).isEqualTo(1);
        assertThat(partitioner.partition("", 12)).isZero();
        assertThat(partitioner.partition((String) null, 12)).isEqualTo(2);
        assertThat(partitioner.partition(new byte[0], 12)).isZero();
        assertThat(partitioner.partition((ByteBuffer) null, 12)).isEqualTo(3);
        assertThat(partitioner.partition(ByteBuffer.allocate(0), 12)).isZero();
        assertThat(partitioner.partition((UUID) null, 12)).isEqualTo(4);
        assertThat(partitioner.partition(42, 12)).isEqualTo(hashRange().partition(42, 12));
        assertThat(partitioner.next(12)).isEqualTo(5);
        assertThat(partitioner).hasToString("hash-range(murmur3), or round-robin for a null key");
    }

    @Test
    void theClassicBrokerRuleRotatesEmptyKeysToo() {
        DefaultPartitioner broker =
                DefaultPartitioner.of(hashModulus(crc32()), roundRobinFrom(1)).withEmptyKeyAsNull();
        assertThat(broker.partition("", 12)).isEqualTo(1);
        assertThat(broker.partition("123456789", 12)).isEqualTo((int) (0xcbf43926L % 12));
        assertThat(broker.partition(new byte[0], 12)).isEqualTo(2);
        assertThat(broker.partition(ByteBuffer.allocate(3).position(3), 12)).isEqualTo(3);
        assertThat(broker.partition((String) null, 12)).isEqualTo(4);
    }

    @Test
    void theDefaultHashesByRangeAndRotatesTheRest() {
        DefaultPartitioner partitioner = Partitioner.defaultPartitioner();
        assertThat(partitioner.partition("key", 1000)).isEqualTo(hashRange().partition("key", 1000));
        assertThat(IntStream.range(0, 4).map(i -> partitioner.next(4))).containsExactlyInAnyOrder(0, 1, 2, 3);
    }

    @Test
    void aMixedBatchTakesTheSameTurnsAsOneByOne() {
        List<Supplier<Partitioner>> kinds = List.of(
                () -> DefaultPartitioner.of(hashRange(), roundRobinFrom(2)),
                () -> DefaultPartitioner.of(hashRange(), DefaultPartitioner.of(hashRange(), roundRobinFrom(2))),
                () -> {
                    Partitioner both = roundRobinFrom(2);
                    return DefaultPartitioner.of(both, both);
                });
        for (Supplier<Partitioner> kind : kinds) {
            Partitioner batch = kind.get();
            Partitioner single = kind.get();
            for (int nulls = 0; nulls < 32; nulls++) {
                int mask = nulls;
                String[] keys = IntStream.range(0, 5)
                        .mapToObj(i -> ((mask >> i) & 1) == 1 ? null : "k" + i)
                        .toArray(String[]::new);
                int[] out = new int[5];
                batch.partitionAll(keys, 7, out);
                assertThat(out)
                        .isEqualTo(Arrays.stream(keys)
                                .mapToInt(key -> single.partition(key, 7))
                                .toArray());
            }
        }
    }

    @Test
    void aLambdaSeesNullForEveryKindOfMissingKey() {
        Partitioner lambda = (key, n) -> key == null ? 1 : 0;
        assertThat(lambda.partition((String) null, 2)).isOne();
        assertThat(lambda.partition((ByteBuffer) null, 2)).isOne();
        assertThat(lambda.partition((UUID) null, 2)).isOne();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DefaultPartitioner.of(lambda, lambda).next(0));
    }
}
