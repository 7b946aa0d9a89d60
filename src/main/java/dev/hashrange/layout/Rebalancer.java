package dev.hashrange.layout;

import java.util.Objects;

/**
 * Brings a table to new quotas by moving the fewest hashes, and picks which hashes so that few intervals result.
 *
 * <p>A donor gives at the first place where its piece can join hashes that the same receiver holds or is about to get,
 * and otherwise as late as it can.
 *
 * <p>The outcome is part of the storage format, and docs/specification.md states it.
 */
final class Rebalancer {
    private Rebalancer() {}

    static Segments rebalance(Segments segments, int partitions, Quotas quotas) {
        long[] held = new long[partitions];
        for (int i = 0; i < segments.size(); i++) {
            held[segments.owner(i)] += segments.length(i);
        }
        Outcome best = null;
        for (Matching.Order order : Matching.Order.values()) {
            Moves moves = new Matching(held, quotas, order).moves();
            if (best == null || moves.count() <= best.transfers()) {
                Outcome outcome = carryOut(segments, held.clone(), moves);
                if (best == null || outcome.isBetterThan(best)) {
                    best = outcome;
                }
            }
        }
        return Objects.requireNonNull(best).segments();
    }

    /** Sweeps the intervals from the lowest. {@code ahead} counts down the hashes of each partition not yet reached. */
    private static Outcome carryOut(Segments segments, long[] ahead, Moves moves) {
        Segments.Builder result = new Segments.Builder();
        for (int i = 0; i < segments.size(); i++) {
            int owner = segments.owner(i);
            long given = Math.min(moves.surplus(owner), segments.length(i));
            ahead[owner] -= segments.length(i);
            if (given > 0 && moves.nextReceiver(owner) != result.lastOwner()) {
                // Nothing below to join: give from the top if that can join what follows, or if it cannot wait.
                if (moves.surplus(owner) <= ahead[owner]
                        && !canStartWith(segments, i + 1, moves.nextReceiver(owner), moves)) {
                    given = 0;
                }
                result.extendTo(segments.end(i) - given, owner);
            }
            for (long end = result.covered() + given; result.covered() < end; ) {
                int receiver = moves.nextReceiver(owner);
                result.extendTo(result.covered() + moves.take(owner, end - result.covered()), receiver);
            }
            result.extendTo(segments.end(i), owner);
        }
        return new Outcome(moves.count(), result.build());
    }

    private static boolean canStartWith(Segments segments, int segment, int receiver, Moves moves) {
        int owner = segments.owner(segment);
        return owner == receiver || (moves.surplus(owner) > 0 && moves.nextReceiver(owner) == receiver);
    }

    private record Outcome(int transfers, Segments segments) {
        boolean isBetterThan(Outcome other) {
            return transfers == other.transfers ? segments.size() < other.segments.size() : transfers < other.transfers;
        }
    }
}
