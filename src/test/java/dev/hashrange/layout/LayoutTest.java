package dev.hashrange.layout;

import static dev.hashrange.hash.HashFunction.crc32;
import static dev.hashrange.hash.HashFunction.murmur3;
import static dev.hashrange.layout.Scheme.ABS_MODULUS;
import static dev.hashrange.layout.Scheme.HASH_MODULUS;
import static dev.hashrange.layout.Scheme.HASH_RANGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.hashrange.Samples;
import dev.hashrange.hash.HashFunction;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LayoutTest {
    static List<Layout> layouts() {
        return List.of(
                HASH_RANGE.layout(1000),
                HASH_RANGE.layout(1001),
                HASH_RANGE.layout(1000, murmur3(1)),
                HASH_RANGE.narrowLayout(1000, 12),
                HASH_MODULUS.layout(1000),
                ABS_MODULUS.layout(1000, crc32()),
                RangeTable.even(1000),
                RangeTable.even(1000, crc32()),
                RangeTable.even(1000).withPartitions(1001),
                RangeTable.even(1000).merge(0, 1),
                RangeTable.even(1000).merge(1, 0),
                RangeTable.even(700).resize(1000));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aKeyGoesWhereItsHashDoes(Layout layout) {
        HashFunction hash = layout.hashFunction();
        UUID uuid = new UUID(3, 4);
        byte[] bytes = {1, 2, 3};
        assertThat(layout.partition(7))
                .isEqualTo(layout.partitionOfHash(hash.hash(7)))
                .isEqualTo(layout.partition(7L));
        assertThat(layout.partition("key")).isEqualTo(layout.partitionOfHash(hash.hash("key")));
        assertThat(layout.partition(uuid)).isEqualTo(layout.partitionOfHash(hash.hash(uuid)));
        assertThat(layout.partition(bytes))
                .isEqualTo(layout.partitionOfHash(hash.hash(bytes)))
                .isEqualTo(layout.partition(ByteBuffer.wrap(bytes)));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aBatchEqualsItsKeysOneByOne(Layout layout) {
        Random random = new Random(3);
        int[] ints = random.ints(50).toArray();
        long[] longs = random.longs(50).toArray();
        String[] texts =
                Arrays.stream(ints).mapToObj(i -> Samples.text(random, i & 31)).toArray(String[]::new);
        byte[][] arrays =
                Arrays.stream(ints).mapToObj(i -> Samples.bytes(random, i & 31)).toArray(byte[][]::new);
        int[] out = new int[51];
        out[50] = -1;
        layout.partitionAll(ints, out);
        assertThat(out).startsWith(Arrays.stream(ints).map(layout::partition).toArray());
        layout.partitionAll(longs, out);
        assertThat(out)
                .startsWith(Arrays.stream(longs).mapToInt(layout::partition).toArray());
        layout.partitionAll(texts, out);
        assertThat(out)
                .startsWith(Arrays.stream(texts).mapToInt(layout::partition).toArray());
        layout.partitionAll(arrays, out);
        assertThat(out)
                .startsWith(Arrays.stream(arrays).mapToInt(layout::partition).toArray())
                .endsWith(-1);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aBatchThatDoesNotFitIsRefusedWhole(Layout layout) {
        int[] out = {-1};
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> layout.partitionAll(new long[2], out))
                .withMessageContaining("room for 2");
        assertThat(out).containsOnly(-1);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void isAValueUnlikeAnyOther(Layout layout) throws Exception {
        for (Layout copy : List.of(Samples.serializedCopy(layout), Layout.parse(layout.toText()))) {
            assertThat(copy).isEqualTo(layout).hasSameHashCodeAs(layout);
            assertThat(copy.partition("key")).isEqualTo(layout.partition("key"));
            assertThat(copy.hashCount(5)).isEqualTo(layout.hashCount(5));
        }
        assertThat(layouts()).filteredOn(layout::equals).hasSize(1);
        assertThat(layout).doesNotHaveSameHashCodeAs(RangeTable.even(1000).split(0));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void refusesNullKeysAndUnknownPartitions(Layout layout) {
        List<ThrowingCallable> calls = List.of(
                () -> layout.partition((byte[]) null),
                () -> layout.partition((ByteBuffer) null),
                () -> layout.partition((String) null),
                () -> layout.partition((UUID) null));
        calls.forEach(call ->
                assertThatNullPointerException().isThrownBy(call).withMessageContaining("defaultPartitioner()"));
        for (int partition : new int[] {-1, layout.partitions()}) {
            assertThatIndexOutOfBoundsException()
                    .isThrownBy(() -> layout.hashCount(partition))
                    .withMessage("partition must be in 0..%d, but was %d", layout.partitions() - 1, partition);
        }
    }

    @Test
    void describesItselfBriefly() {
        assertThat(HASH_RANGE.layout(12)).hasToString("hash-range(12)");
        assertThat(HASH_RANGE.narrowLayout(3, 4)).hasToString("hash-range(3, murmur3, top 4 bits)");
        assertThat(HASH_RANGE.layout(2, (key, offset, length) -> length)).hasToString("hash-range(2, unnamed hash)");
        assertThat(RangeTable.even(12).withPartitions(16)).hasToString("table(16, 12 intervals, 4 without hashes)");
        assertThat(RangeTable.even(1)).hasToString("table(1, 1 interval)");
        assertThat(RangeTable.even(3, crc32())).hasToString("table(3, 3 intervals, crc32)");
    }

    @Test
    void anIntervalIsHalfOpenAndUnsigned() {
        HashInterval interval = new HashInterval(1L << 31, (1L << 32) - 1);
        assertThat(List.of(Integer.MAX_VALUE, Integer.MIN_VALUE, -2, -1))
                .extracting(interval::contains)
                .containsExactly(false, true, true, false);
        assertThat(new HashInterval(0, 1L << 32)).hasToString("00000000-100000000");
        for (long[] bounds : new long[][] {{-1, 1}, {5, 5}, {6, 5}, {0, (1L << 32) + 1}}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> new HashInterval(bounds[0], bounds[1]))
                    .withMessageContainingAll("start was " + bounds[0], "end was " + bounds[1]);
        }
    }
}
