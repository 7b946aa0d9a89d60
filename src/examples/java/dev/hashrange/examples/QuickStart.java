package dev.hashrange.examples;

import dev.hashrange.Partitioner;
import dev.hashrange.layout.Scheme;
import dev.hashrange.plan.PlanDiagram;
import dev.hashrange.plan.RepartitionPlan;
import java.util.List;

/** Places a few keys, and shows what going from 3 partitions to 4 takes under ranges and under modulus. */
public final class QuickStart {
    private QuickStart() {}

    /** Prints the placements and both plans. */
    public static void main(String[] args) {
        Partitioner partitioner = Partitioner.hashRange();
        for (String key : List.of("user-1", "user-2", "user-3", "user-4", "user-5")) {
            System.out.println(key + " is in partition " + partitioner.partition(key, 3) + " of 3, or "
                    + partitioner.partition(key, 4) + " of 4");
        }
        for (Scheme scheme : List.of(Scheme.HASH_RANGE, Scheme.HASH_MODULUS)) {
            RepartitionPlan plan = RepartitionPlan.of(scheme, 3, 4);
            System.out.println();
            System.out.println(scheme + ": each output reads " + plan.dependencyMap());
            System.out.print(PlanDiagram.of(plan).toText());
        }
    }
}
