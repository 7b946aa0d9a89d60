package dev.hashrange.layout;

/**
 * Brings a table to new quotas by moving the fewest hashes, and picks which hashes so that few intervals result.
 *
 * <p>Donors give from their lowest intervals. Cuts therefore gather in one region, where later changes hand small
 * neighbours whole to one receiver and so join them again. Where an interval must be cut, the piece comes off the end
 * at which it can join the receiver's previous piece.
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
        // One order undoes an earlier growth exactly. The other avoids slivers when equal ranges shrink.
        Outcome ascending = carryOut(segments, new Matching(held, quotas, false).moves());
        Outcome reversed = carryOut(segments, new Matching(held, quotas, true).moves());
        int byTransfers = Integer.compare(reversed.transfers(), ascending.transfers());
        boolean better = byTransfers == 0
                ? reversed.segments().size() < ascending.segments().size()
                : byTransfers < 0;
        return (better ? reversed : ascending).segments();
    }

    private static Outcome carryOut(Segments segments, Moves moves) {
        Segments.Builder result = new Segments.Builder();
        for (int i = 0; i < segments.size(); i++) {
            int owner = segments.owner(i);
            long given = Math.min(moves.surplus(owner), segments.length(i));
            if (given > 0 && moves.nextReceiver(owner) != result.lastOwner()) {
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

    private record Outcome(int transfers, Segments segments) {}
}
