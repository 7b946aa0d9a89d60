package dev.hashrange.layout;

import static dev.hashrange.layout.Scheme.HASH_MODULUS;
import static dev.hashrange.layout.Scheme.HASH_RANGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.hashrange.Samples;
import dev.hashrange.hash.HashFunction;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemeTest {
    /** The definitions, in unbounded arithmetic. */
    private static int definition(Scheme scheme, long unsigned, int partitions, int bits) {
        BigInteger hash = BigInteger.valueOf(unsigned);
        BigInteger n = BigInteger.valueOf(partitions);
        BigInteger signed = hash.testBit(bits - 1) ? hash.subtract(BigInteger.ONE.shiftLeft(bits)) : hash;
        BigInteger partition = switch (scheme) {
            case HASH_RANGE -> hash.multiply(n).shiftRight(bits);
            case HASH_MODULUS -> hash.mod(n);
            case MASKED_MODULUS -> hash.clearBit(bits - 1).mod(n);
            case FLOOR_MODULUS -> signed.mod(n);
            case ABS_MODULUS -> signed.abs().mod(n);
        };
        return partition.intValueExact();
    }

    @ParameterizedTest
    @CsvSource({
        "HASH_MODULUS, 3, 0120120120120120",
        "HASH_MODULUS, 4, 0123012301230123",
        "HASH_RANGE,   3, 0000001111122222",
        "HASH_RANGE,   4, 0000111122223333"
    })
    void fourBitRows(Scheme scheme, int partitions, String row) {
        Layout layout = scheme.narrowLayout(partitions, 4);
        assertThat(IntStream.range(0, 16)
                        .mapToObj(hash -> "" + layout.partitionOfHash(hash))
                        .collect(Collectors.joining()))
                .isEqualTo(row);
    }

    @Test
    void theSchemesPartWaysOnNegativeHashes() {
        assertThat(Scheme.values()).extracting(s -> s.partition(0x80000000, 3)).containsExactly(1, 2, 0, 1, 2);
        assertThat(Scheme.values()).extracting(s -> s.partition(0xffffffff, 10)).containsExactly(9, 5, 7, 9, 1);
    }

    @ParameterizedTest
    @EnumSource
    void theFormulaItsBatchAndItsLayoutFollowTheDefinition(Scheme scheme) {
        Random random = new Random(2);
        IntStream edgeCounts =
                IntStream.of(1, 2, 3, 641, 65536, 65537, 6700417, 1 << 30, Integer.MAX_VALUE - 1, Integer.MAX_VALUE);
        IntStream.concat(
                        edgeCounts,
                        IntStream.generate(() -> Samples.count(random)).limit(2000))
                .forEach(n -> {
                    int top = (int) (0xffffffffL / n * n);
                    int[] hashes = IntStream.concat(
                                    IntStream.of(0, n, -n, top, Integer.MIN_VALUE)
                                            .flatMap(h -> IntStream.of(h - 1, h, h + 1)),
                                    random.ints(30))
                            .toArray();
                    int[] expected = Arrays.stream(hashes)
                            .map(h -> definition(scheme, Integer.toUnsignedLong(h), n, 32))
                            .toArray();
                    assertThat(Arrays.stream(hashes)
                                    .map(h -> scheme.partition(h, n))
                                    .toArray())
                            .isEqualTo(expected);
                    assertThat(Arrays.stream(hashes)
                                    .map(scheme.layout(n)::partitionOfHash)
                                    .toArray())
                            .isEqualTo(expected);
                    scheme.partitionAll(hashes, n, hashes);
                    assertThat(hashes).isEqualTo(expected);
                });
    }

    @ParameterizedTest
    @EnumSource
    void narrowLayoutsFollowTheDefinitionAndCountTheirHashes(Scheme scheme) {
        for (int bits = 1; bits <= 7; bits++) {
            for (int n = 1; n <= 140; n += 1 + n / 20) {
                Layout layout = scheme.narrowLayout(n, bits);
                long[] counts = new long[n];
                for (int hash = 0; hash < 1 << bits; hash++) {
                    assertThat(layout.partitionOfHash(hash)).isEqualTo(definition(scheme, hash, n, bits));
                    counts[layout.partitionOfHash(hash)]++;
                }
                assertThat(IntStream.range(0, n).mapToLong(layout::hashCount).toArray())
                        .isEqualTo(counts);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNarrowLayoutTakesTheTopBitsOfMurmur3AndRefusesWiderHashes(Scheme scheme) {
        for (int bits : new int[] {4, 31}) {
            int hash = HashFunction.murmur3().hash("key") >>> (32 - bits);
            assertThat(scheme.narrowLayout(7, bits).partition("key")).isEqualTo(definition(scheme, hash, 7, bits));
        }
        assertThat(scheme.narrowLayout(7, 32)).isEqualTo(scheme.layout(7));
        for (int hash : new int[] {-1, 16}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> scheme.narrowLayout(3, 4).partitionOfHash(hash))
                    .withMessageContainingAll("0..15", "was " + hash);
        }
        for (int bits : new int[] {0, 33}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> scheme.narrowLayout(3, bits))
                    .withMessage("hashBits must be in 1..32, but was " + bits);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 49, 103, 107})
    void rangesMeetExactlyAndReachTheTop(int n) {
        long start = 0;
        for (int partition = 0; partition < n; partition++) {
            assertThat(HASH_RANGE.partition((int) start, n)).isEqualTo(partition);
            start += HASH_RANGE.layout(n).hashCount(partition);
            assertThat(HASH_RANGE.partition((int) (start - 1), n)).isEqualTo(partition);
        }
        assertThat(start).isEqualTo(1L << 32);
    }

    @Test
    void hashCountsAreExactAtTheExtremes() {
        assertThat(HASH_RANGE.layout(3).hashCount(0)).isEqualTo(1431655766);
        assertThat(HASH_RANGE.layout(3).hashCount(1)).isEqualTo(2863311531L - 1431655766);
        assertThat(HASH_RANGE.layout(Integer.MAX_VALUE).hashCount(Integer.MAX_VALUE - 1))
                .isEqualTo(2);
        assertThat(HASH_MODULUS.layout(Integer.MAX_VALUE).hashCount(1)).isEqualTo(3);
        assertThat(Scheme.values()).allMatch(scheme -> scheme.layout(1).hashCount(0) == 1L << 32);
    }

    @ParameterizedTest
    @EnumSource
    void badArgumentsAreNamedBeforeAnythingIsWritten(Scheme scheme) {
        int[] out = {-1, -1};
        for (int n : new int[] {0, -1, Integer.MIN_VALUE}) {
            String message = "partitions must be in 1..2147483647, but was " + n;
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> scheme.partition(1, n))
                    .withMessage(message);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> scheme.layout(n))
                    .withMessage(message);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> scheme.partitionAll(new int[2], n, out))
                    .withMessage(message);
        }
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> scheme.partitionAll(new int[3], 4, out))
                .withMessage("out must have room for 3 results, but its length is 2");
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> scheme.partitionAll(new int[1], 2, 4, out))
                .withMessage("length must be in 0..1, but was 2");
        assertThat(out).containsOnly(-1);
        scheme.partitionAll(new int[1], 4, out);
        assertThat(out).containsExactly(0, -1);
    }
}
