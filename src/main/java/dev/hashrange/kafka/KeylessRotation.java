package dev.hashrange.kafka;

import dev.hashrange.RoundRobinPartitioner;
import org.jspecify.annotations.Nullable;

/** Gives partitions their turns at a topic's keyless records. A turn lasts for a budget of bytes, or one record. */
final class KeylessRotation {
    /** About what a record adds to a batch beside its key and value: lengths, offset, time and part of the header. */
    private static final int RECORD_OVERHEAD = 10;

    private final int[] partitions;
    private final RoundRobinPartitioner turns;
    private final int budget;
    private volatile Turn current = new Turn(-1, 0);

    private static final class Turn {
        final int partition;

        // Threads race on this by design. A lost update lengthens one turn, whichever partition holds it.
        long bytesLeft;

        Turn(int partition, long bytesLeft) {
            this.partition = partition;
            this.bytesLeft = bytesLeft;
        }
    }

    KeylessRotation(int[] partitions, RoundRobinPartitioner turns, int budget) {
        this.partitions = partitions;
        this.turns = turns;
        this.budget = budget;
    }

    int next(byte @Nullable [] key, byte @Nullable [] value) {
        return budget == 0 ? nextPartition() : charge(RECORD_OVERHEAD + length(key) + length(value));
    }

    private int charge(long bytes) {
        Turn turn = current;
        long left = turn.bytesLeft - bytes;
        if (left < 0) {
            return startTurn(turn, bytes);
        }
        turn.bytesLeft = left;
        return turn.partition;
    }

    /** Locks, so that threads which find the same turn spent do not skip a partition each. */
    private synchronized int startTurn(Turn spent, long bytes) {
        if (current != spent) {
            return charge(bytes);
        }
        Turn turn = new Turn(nextPartition(), budget - bytes);
        current = turn;
        return turn.partition;
    }

    private int nextPartition() {
        return partitions[turns.next(partitions.length)];
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
