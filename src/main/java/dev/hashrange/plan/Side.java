package dev.hashrange.plan;

import dev.hashrange.internal.Formula;
import dev.hashrange.internal.LazyList;
import dev.hashrange.internal.Progression;
import dev.hashrange.layout.HashInterval;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.RangeTable;
import java.util.List;

/** A layout as a plan sees it: each partition is some arithmetic progressions, all with one step. */
record Side(Layout layout) {
    int partitions() {
        return layout.partitions();
    }

    long space() {
        return layout instanceof Formula formula ? formula.space() : 1L << 32;
    }

    int step() {
        return layout instanceof Formula formula ? formula.step() : 1;
    }

    boolean isModulus() {
        return step() > 1;
    }

    boolean isTable() {
        return layout instanceof RangeTable;
    }

    int ownerOf(long hash) {
        return layout.partitionOfHash((int) hash);
    }

    double share(int partition) {
        return (double) layout.hashCount(partition) / space();
    }

    /** Returns non-empty progressions, each wholly below the next. */
    List<Progression> hashesOf(int partition) {
        if (layout instanceof Formula formula) {
            return formula.hashesOf(partition);
        }
        List<HashInterval> intervals = ((RangeTable) layout).intervalsOf(partition);
        return LazyList.of(intervals.size(), i -> {
            HashInterval interval = intervals.get(i);
            return new Progression(interval.start(), 1, interval.size());
        });
    }
}
