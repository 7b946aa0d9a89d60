package dev.hashrange;

import static dev.hashrange.hash.HashFunction.crc32;
import static dev.hashrange.hash.HashFunction.murmur3;
import static dev.hashrange.layout.Scheme.HASH_MODULUS;
import static dev.hashrange.layout.Scheme.HASH_RANGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class HashPartitionerTest {
    private final HashPartitioner ranges = Partitioner.hashRange();

    @Test
    void isAHashFunctionAndAScheme() throws Exception {
        HashPartitioner modulus = Partitioner.hashModulus(crc32());
        assertThat(modulus.hashFunction()).isEqualTo(crc32());
        assertThat(modulus.scheme()).isEqualTo(HASH_MODULUS);
        assertThat(modulus.layout(7)).isEqualTo(HASH_MODULUS.layout(7, crc32()));
        assertThat(modulus.partition("123456789", 1000)).isEqualTo((int) (0xcbf43926L % 1000));
        assertThat(modulus.partitionOfHash(-1, 10)).isEqualTo(5);
        assertThat(ranges)
                .isEqualTo(HashPartitioner.of(murmur3(), HASH_RANGE))
                .isEqualTo(Samples.serializedCopy(ranges))
                .hasSameHashCodeAs(Partitioner.hashRange())
                .doesNotHaveSameHashCodeAs(modulus)
                .isNotEqualTo(Partitioner.hashModulus())
                .isNotEqualTo(Partitioner.hashRange(murmur3(1)))
                .hasToString("hash-range(murmur3)");
    }

    @Test
    void nullIsRefusedWithTheWayOut() {
        int[] out = {-1, -1};
        List<ThrowingCallable> calls = List.of(
                () -> ranges.partition((byte[]) null, 4),
                () -> ranges.partition((ByteBuffer) null, 4),
                () -> ranges.partition((String) null, 4),
                () -> ranges.partition((UUID) null, 4),
                () -> ranges.partitionAll(new String[] {"a", null}, 4, out),
                () -> ranges.partitionAll(new byte[][] {{1}, null}, 4, out));
        for (ThrowingCallable call : calls) {
            assertThatNullPointerException().isThrownBy(call).withMessageContaining("defaultPartitioner()");
        }
        assertThat(out).containsOnly(-1);
    }

    @Test
    void aWeakHashSkewsTheBareFormulaButNotAPartitioner() {
        assertThat(peakOverMean(hashCode -> HASH_RANGE.partition(hashCode, 12))).isCloseTo(10.8, within(0.05));
        assertThat(peakOverMean(hashCode -> ranges.partition(hashCode, 12))).isLessThan(1.04);
    }

    private static double peakOverMean(IntUnaryOperator place) {
        int[] load = new int[12];
        IntStream.range(0, 100_000).forEach(i -> load[place.applyAsInt(("user-" + i).hashCode())]++);
        return Arrays.stream(load).max().orElseThrow() * 12 / 100_000.0;
    }

    @Test
    void dividingAPartitionAgainNeedsAnotherSeed() {
        int[] keys = IntStream.range(0, 5000)
                .filter(key -> ranges.partition(key, 16) == 5)
                .toArray();
        HashPartitioner reseeded = Partitioner.hashRange(murmur3(1));
        assertThat(Arrays.stream(keys).map(key -> ranges.partition(key, 4))).containsOnly(1);
        assertThat(Arrays.stream(keys).map(key -> reseeded.partition(key, 4))).containsOnly(0, 1, 2, 3);
    }

    @Test
    void noKeyIsPlacedByItsIdentity() {
        assertThat(ranges.partition(new byte[] {1, 2}, 1 << 30))
                .isEqualTo(ranges.partition(new byte[] {1, 2}, 1 << 30));
        assertThat(Partitioner.class.getMethods())
                .filteredOn(method -> method.getName().startsWith("partition"))
                .extracting(Method::getParameterTypes)
                .noneMatch(types -> types[0].isAssignableFrom(Thread.State.class) || types[0] == Object[].class);
    }
}
