package dev.hashrange.examples;

import dev.hashrange.layout.RangeTable;
import dev.hashrange.plan.RepartitionPlan;
import java.io.IOException;
import java.io.PrintStream;

/** Grows 12 shards to 16 transfer by transfer, and takes writes during a pause. {@link Migration} has the steps. */
public final class GrowShards {
    private GrowShards() {}

    /** Runs the example in a temporary folder. */
    public static void main(String[] args) throws IOException {
        try (ShardFiles files = new ShardFiles()) {
            run(files, System.out);
        }
    }

    static void run(ShardFiles files, PrintStream out) throws IOException {
        RangeTable twelve = RangeTable.even(12);
        files.storeTable(Migration.CURRENT, twelve);
        files.appendAll(Event.ofUsers(0, 5000), twelve);

        RangeTable sixteen = twelve.resize(16);
        files.storeTable(Migration.GOAL, sixteen);
        out.println(RepartitionPlan.between(twelve, sixteen));
        Migration.advance(files, 5, out);

        // A half-finished migration is a valid table too, and writers need nothing else.
        RangeTable halfway = files.loadTable(Migration.CURRENT);
        files.appendAll(Event.ofUsers(5000, 6000), halfway);
        files.check(Event.ofUsers(0, 6000), halfway);
        out.println("Paused at " + halfway + ", and wrote 1000 more events.");

        Migration.advance(files, Integer.MAX_VALUE, out);
        files.check(Event.ofUsers(0, 6000), sixteen);
        out.println("Resumed and finished. No event is lost, doubled or misplaced.");
    }
}
