package dev.hashrange.examples;

import dev.hashrange.layout.RangeTable;
import dev.hashrange.plan.RepartitionPlan;
import dev.hashrange.plan.Transfer;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/**
 * Moves shards from one table to another, transfer by transfer. All its state is two stored tables, so it can stop at
 * any point and go on in another process. Writers may run between transfers, but not during one.
 */
final class Migration {
    /** The stored table that readers and writers use. */
    static final String CURRENT = "current-table";

    /** The stored table that the migration leads to. */
    static final String GOAL = "goal-table";

    private Migration() {}

    /** Carries out up to {@code limit} of the transfers that are left, and returns the table then in use. */
    static RangeTable advance(ShardFiles files, int limit, PrintStream out) throws IOException {
        RangeTable table = files.loadTable(CURRENT);
        RangeTable goal = files.loadTable(GOAL);

        // A transfer that was cut off left a copy behind, and the stored table says which of the two counts.
        for (int shard = 0; shard < Math.max(table.partitions(), goal.partitions()); shard++) {
            files.keepOwned(shard, table);
        }

        // Planning from the table in use leaves out the transfers that are done.
        List<Transfer> transfers = RepartitionPlan.between(table, goal)
                .transfers()
                .filter(Transfer::moves)
                .limit(limit)
                .toList();
        for (Transfer transfer : transfers) {
            // Copy, then switch, then delete: the stored table never points to a shard that lacks the data.
            List<Event> moving = files.read(transfer.input(), goal, transfer.output());
            files.append(transfer.output(), moving);
            table = transfer.applyTo(table);
            files.storeTable(CURRENT, table);
            files.keepOwned(transfer.input(), table);
            out.println("  " + transfer + ": " + moving.size() + " events");
        }
        return table;
    }
}
