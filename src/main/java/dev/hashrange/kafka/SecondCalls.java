package dev.hashrange.kafka;

import org.jspecify.annotations.Nullable;

/**
 * Gives a keyless record the same answer when a 3.x producer asks about it again, as it does after announcing that the
 * record opens a batch. A fresh answer would spend two turns on one record, and leave every other partition empty.
 *
 * <p>Announcements also come for keyed records, and for those with an explicit partition, about which the producer
 * never asks. So one counts only if it matches the thread's last keyless answer, and an answer is repeated only once.
 */
final class SecondCalls {
    @SuppressWarnings("ThreadLocalUsage") // One thread may use several producers.
    private final ThreadLocal<Answer> lastAnswers = ThreadLocal.withInitial(Answer::new);

    // Spares 4.x producers the thread-local. Not volatile: a thread that needs it has just set it.
    private boolean expected;

    private static final class Answer {
        @Nullable
        Route route;

        int partition;
        boolean announced;
    }

    void onNewBatch(String topic, int partition) {
        expected = true;
        Answer last = lastAnswers.get();
        last.announced = last.route != null && last.route.topic().equals(topic) && last.partition == partition;
    }

    int keylessPartition(Route route, byte @Nullable [] key, byte @Nullable [] value) {
        return expected ? repeatOrChoose(route, key, value) : route.keyless().next(key, value);
    }

    @SuppressWarnings("ReferenceEquality") // Another route means another topic, or newer metadata.
    private int repeatOrChoose(Route route, byte @Nullable [] key, byte @Nullable [] value) {
        Answer last = lastAnswers.get();
        if (last.announced && last.route == route) {
            last.route = null;
        } else {
            last.route = route;
            last.partition = route.keyless().next(key, value);
        }
        last.announced = false;
        return last.partition;
    }
}
