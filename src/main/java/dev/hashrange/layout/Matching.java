package dev.hashrange.layout;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Decides how many hashes each partition gives or takes to reach its quota. Donors and receivers stand in two queues,
 * and the first donor always gives to the first receiver, until one of them is done.
 *
 * <p>Rounding quotas down leaves spare hashes. Each one that stays with a donor is one less to move, so donors keep
 * them first. Where there is a choice, they go so that a donor and a receiver are done at the same moment, as anything
 * else leaves a sliver of a hash or two that costs a whole transfer.
 *
 * <p>The outcome is part of the storage format, and docs/specification.md states it.
 */
final class Matching {
    /** For each partition, the hashes that it gives if it is a donor, or takes if it is a receiver. */
    private final long[] amounts;

    private final int[] donors;
    private final int[] receivers;

    /**
     * Matches partitions that hold {@code held} hashes to their quotas. Receivers queue by ascending id, or with
     * {@code reversed}, the existing ones queue from the highest down, ahead of the new ones.
     */
    Matching(long[] held, Quotas quotas, boolean reversed) {
        int count = Math.max(held.length, quotas.partitions());
        amounts = Arrays.copyOf(held, count);
        IntPredicate gives = partition -> amounts[partition] > quotas.floor(partition);
        donors = IntStream.range(0, count).filter(gives).toArray();
        receivers = IntStream.range(0, count)
                .map(i -> reversed && i < held.length ? held.length - 1 - i : i)
                .filter(gives.negate())
                .toArray();
        Arrays.setAll(amounts, partition -> Math.abs(amounts[partition] - quotas.floor(partition)));

        // Start from every donor keeping a spare hash. If there are too few for that, some give one more after all.
        long spare = quotas.spare();
        for (int donor : donors) {
            if (quotas.mayRoundUp(donor)) {
                amounts[donor]--;
                spare--;
            }
        }
        int[] flexible = spare < 0 ? donors : receivers;
        long extras = Math.abs(spare);

        // A partition with nothing else to move gets an extra only if the others cannot take them all.
        BitSet candidates = new BitSet(count);
        Arrays.stream(flexible)
                .filter(p -> quotas.mayRoundUp(p) && amounts[p] > 0)
                .forEach(candidates::set);
        for (int i = 0, places = candidates.cardinality(); extras > places; i++) {
            if (quotas.mayRoundUp(flexible[i]) && amounts[flexible[i]] == 0) {
                amounts[flexible[i]] = 1;
                extras--;
            }
        }
        addExtras(extras, candidates, flexible, spare < 0 ? receivers : donors);
    }

    /** Raises by one the amounts of {@code extras} candidates in a queue, so that it meets the other queue often. */
    private void addExtras(long extras, BitSet candidates, int[] queue, int[] other) {
        long extrasLeft = extras;
        long candidatesLeft = candidates.cardinality();
        int runStart = 0;
        long runCandidates = 0;
        long total = 0;
        int otherDone = 0;
        long otherTotal = 0;
        for (int i = 0; i < queue.length; i++) {
            total += amounts[queue[i]];
            if (candidates.get(queue[i])) {
                runCandidates++;
                candidatesLeft--;
            }
            long fewest = Math.max(0, extrasLeft - candidatesLeft);
            while (otherTotal < total + fewest) {
                otherTotal += amounts[other[otherDone++]];
            }
            long needed = otherTotal - total;
            if (needed <= Math.min(runCandidates, extrasLeft)) {
                spread(needed, runCandidates, candidates, queue, runStart);
                total += needed;
                extrasLeft -= needed;
                runStart = i + 1;
                runCandidates = 0;
            }
        }
    }

    /** Spaces extras over a run's candidates as hash-range spaces its wider slices, so that undoing a resize is exact. */
    private void spread(long extras, long runCandidates, BitSet candidates, int[] queue, int runStart) {
        long seen = 0;
        long given = 0;
        for (int i = runStart; given < extras; i++) {
            if (candidates.get(queue[i]) && given * runCandidates < ++seen * extras) {
                amounts[queue[i]]++;
                given++;
            }
        }
    }

    /** Pairs off the two queues. */
    Moves moves() {
        Moves moves = new Moves(amounts.length);
        int receiver = -1;
        long wanted = 0;
        for (int donor : donors) {
            for (long left = amounts[donor]; left > 0; ) {
                while (wanted == 0) {
                    wanted = amounts[receivers[++receiver]];
                }
                long moved = Math.min(left, wanted);
                moves.add(donor, receivers[receiver], moved);
                left -= moved;
                wanted -= moved;
            }
        }
        return moves;
    }
}
