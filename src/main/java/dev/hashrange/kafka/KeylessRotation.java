package dev.hashrange.kafka;

import dev.hashrange.RoundRobinPartitioner;
import org.jspecify.annotations.Nullable;

/** Gives partitions their turns at a topic's keyless records. A turn lasts for a budget of bytes, or one record. */
final class KeylessRotation {
    /** About what a record adds to a batch beside its key and value: lengths, offset, time and part of the header. */
    private static final int RECORD_OVERHEAD = 10;

    private final int[] partitions;
    private final RoundRobinPartitioner turns;
    private final long budget;
    private Turn current = new Turn(-1, 0);

    /** Threads share a turn without a lock. An update lost to a race only lengthens it, whichever partition it has. */
    private static final class Turn {
        final int partition;
        private long bytesLeft;

        Turn(int partition, long bytesLeft) {
            this.partition = partition;
            this.bytesLeft = bytesLeft;
        }

        boolean spend(long bytes) {
            long left = bytesLeft - bytes;
            if (left < 0) {
                return false;
            }
            bytesLeft = left;
            return true;
        }
    }

    KeylessRotation(int[] partitions, RoundRobinPartitioner turns, long budget) {
        this.partitions = partitions;
        this.turns = turns;
        this.budget = budget;
    }

    int next(byte @Nullable [] key, byte @Nullable [] value) {
        return budget == 0 ? nextPartition() : charge(RECORD_OVERHEAD + length(key) + length(value));
    }

    private int charge(long bytes) {
        Turn turn = current;
        return turn.spend(bytes) ? turn.partition : startTurn(bytes);
    }

    /** Looks again under a lock, so that threads which find the same turn spent do not skip a partition each. */
    private synchronized int startTurn(long bytes) {
        if (!current.spend(bytes)) {
            current = new Turn(nextPartition(), budget - bytes);
        }
        return current.partition;
    }

    private int nextPartition() {
        return partitions[turns.next(partitions.length)];
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
