package dev.hashrange.layout;

/** The hashes that each donor owes, as a queue of receivers and amounts that is used up as they are handed over. */
final class Moves {
    private final int[] receivers;
    private final long[] amounts;
    private final int[] nextMove;
    private final long[] surplus;
    private int count;

    /** There are fewer moves than partitions, as each one finishes a donor or a receiver. */
    Moves(int partitions) {
        receivers = new int[partitions];
        amounts = new long[partitions];
        nextMove = new int[partitions];
        surplus = new long[partitions];
    }

    /** Adds a move. Those of one donor must be added together. */
    void add(int donor, int receiver, long amount) {
        if (surplus[donor] == 0) {
            nextMove[donor] = count;
        }
        surplus[donor] += amount;
        receivers[count] = receiver;
        amounts[count++] = amount;
    }

    int count() {
        return count;
    }

    /** Returns how many hashes a partition has yet to give. */
    long surplus(int partition) {
        return surplus[partition];
    }

    int nextReceiver(int donor) {
        return receivers[nextMove[donor]];
    }

    /** Hands the donor's next receiver up to {@code limit} hashes, and returns how many. */
    long take(int donor, long limit) {
        int move = nextMove[donor];
        long taken = Math.min(limit, amounts[move]);
        surplus[donor] -= taken;
        amounts[move] -= taken;
        if (amounts[move] == 0) {
            nextMove[donor]++;
        }
        return taken;
    }
}
