package dev.hashrange.layout;

import java.util.Arrays;
import java.util.Random;

/** Random tables, and the random changes that lead to them. */
public final class Tables {
    public static final long SPACE = 1L << 32;

    private Tables() {}

    public static RangeTable random(Random random) {
        RangeTable table = RangeTable.even(1 + random.nextInt(20));
        for (int changes = random.nextInt(8); changes > 0; changes--) {
            table = changed(table, random);
        }
        return table;
    }

    public static RangeTable changed(RangeTable table, Random random) {
        int n = table.partitions();
        int partition = random.nextInt(n);
        return switch (random.nextInt(5)) {
            case 0 -> table.resize(1 + random.nextInt(40));
            case 1 -> table.withWeights(weights(random));
            case 2 -> table.split(partition);
            case 3 -> n == 1 ? table : table.merge(partition, (partition + 1 + random.nextInt(n - 1)) % n);
            default -> table.assign(interval(random), random.nextInt(n + 1));
        };
    }

    public static double[] weights(Random random) {
        double[] weights = new double[1 + random.nextInt(30)];
        boolean whole = random.nextBoolean();
        Arrays.setAll(
                weights, i -> random.nextInt(4) * (whole ? 1 : Math.scalb(random.nextDouble(), -random.nextInt(40))));
        weights[random.nextInt(weights.length)] = 1;
        return weights;
    }

    public static HashInterval interval(Random random) {
        long start = random.nextInt(8) == 0 ? 0 : Integer.toUnsignedLong(random.nextInt());
        return new HashInterval(
                start, Math.min(SPACE, start + 1 + (Integer.toUnsignedLong(random.nextInt()) >> random.nextInt(33))));
    }
}
