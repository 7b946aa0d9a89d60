package dev.hashrange.internal;

import java.util.function.IntPredicate;

/** Binary search over anything that has an index. */
public final class Search {
    private Search() {}

    /** Returns the first index in {@code from..to-1} that passes a test which all later ones pass too, or else {@code to}. */
    public static int first(int from, int to, IntPredicate test) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
