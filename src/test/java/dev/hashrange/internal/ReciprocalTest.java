package dev.hashrange.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReciprocalTest {
    @Test
    void dividesEveryHashExactlyWhereTheBoundIsTightest() {
        IntStream divisors = Stream.of(
                        IntStream.rangeClosed(1, 1 << 16),
                        IntStream.rangeClosed(Integer.MAX_VALUE - (1 << 17), Integer.MAX_VALUE),
                        new Random(1).ints(1 << 17, 1, Integer.MAX_VALUE))
                .flatMapToInt(stream -> stream);
        assertThat(divisors.filter(divisor -> !isExact(Integer.MIN_VALUE, 0xffffffffL, divisor)))
                .isEmpty();
    }

    @Test
    void dividesAWideDividendByEverySmallDivisor() {
        assertThat(IntStream.rangeClosed(1, 1 << 15).filter(divisor -> !isExact(0, (1L << 47) - 1, divisor)))
                .isEmpty();
    }

    /** The error grows with the dividend, and shows first on either side of a multiple. */
    private static boolean isExact(long lowest, long highest, int divisor) {
        long bottom = lowest / divisor * divisor;
        long top = highest / divisor * divisor;
        for (long dividend : new long[] {lowest, Math.max(lowest, bottom - 1), bottom, top - 1, top, highest}) {
            if (Reciprocal.floorDiv(dividend, divisor) != Math.floorDiv(dividend, divisor)
                    || Reciprocal.floorMod(dividend, divisor) != Math.floorMod(dividend, divisor)) {
                return false;
            }
        }
        return true;
    }
}
