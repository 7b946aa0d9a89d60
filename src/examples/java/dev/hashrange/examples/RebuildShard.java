package dev.hashrange.examples;

import dev.hashrange.layout.Scheme;
import dev.hashrange.plan.RepartitionPlan;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;

/** Repartitions 12 shards into 16, loses one of the new ones, and rebuilds it from only the shards that fed it. */
public final class RebuildShard {
    private RebuildShard() {}

    /** Runs the example in two temporary folders. */
    public static void main(String[] args) throws IOException {
        try (ShardFiles inputs = new ShardFiles();
                ShardFiles outputs = new ShardFiles()) {
            run(inputs, outputs, System.out);
        }
    }

    static void run(ShardFiles inputs, ShardFiles outputs, PrintStream out) throws IOException {
        RepartitionPlan plan = RepartitionPlan.of(Scheme.HASH_RANGE, 12, 16);
        List<Event> events = Event.ofUsers(0, 5000);
        inputs.appendAll(events, plan.from());
        for (int output = 0; output < plan.to().partitions(); output++) {
            build(output, plan, inputs, outputs);
        }
        out.println(plan);

        int lost = 5;
        out.println("Losing shard " + lost + " with its " + outputs.read(lost).size() + " events.");
        Files.delete(outputs.fileOf(lost));

        build(lost, plan, inputs, outputs);
        outputs.check(events, plan.to());
        out.println("Rebuilt it from inputs " + Arrays.toString(plan.inputsOf(lost))
                + ". No event is lost, doubled or misplaced.");
    }

    /** The plan says which inputs to read, and the new layout says which of their events to keep. */
    static void build(int output, RepartitionPlan plan, ShardFiles inputs, ShardFiles outputs) throws IOException {
        for (int input : plan.inputsOf(output)) {
            outputs.append(output, inputs.read(input, plan.to(), output));
        }
    }
}
