package dev.hashrange.batch;

import dev.hashrange.internal.Search;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Gives points new owners so that loads come out even and few points move.
 *
 * <p>Heavy points are packed one by one, heaviest first. The light ones then flow around them like water, in runs of
 * neighbouring hashes, so that they add few intervals. No load ends above the mean plus the heaviest point.
 */
final class Leveller {
    /** A point is light if this many fit in a partition, which bounds the error of rounding a run to whole points. */
    private static final int LIGHT_PER_PARTITION = 64;

    private final Points points;
    private final int partitions;
    private final int[] owners;

    /** The load of each partition's heavy points. */
    private final double[] packed;

    private final double heavyAbove;

    private Leveller(Points points, int[] homes, int partitions) {
        this.points = points;
        this.partitions = partitions;
        this.owners = homes.clone();
        this.packed = new double[partitions];
        double capacity = capacity();
        // Where all points weigh the same, runs lose nothing to packing.
        this.heavyAbove = Math.max(capacity / LIGHT_PER_PARTITION, points.lightestWeight());
        packHeavy(capacity);
        pourLight();
    }

    /** Returns the new owner of each point, from the present ones. Each point must have a hash of its own. */
    static int[] level(Points points, int[] homes, int partitions) {
        return new Leveller(points, homes, partitions).owners;
    }

    /** Returns the mean load once every point that exceeds it has a partition to itself. */
    private double capacity() {
        double[] ascending = IntStream.range(0, points.size())
                .mapToDouble(points::weight)
                .sorted()
                .toArray();
        return waterLevel(ascending, 0, partitions);
    }

    /** Returns the level that water reaches when the ascending amounts that stay below it are shared out with it. */
    private static double waterLevel(double[] ascending, double water, int partitions) {
        double[] sums = new double[ascending.length + 1];
        sums[0] = water;
        for (int i = 0; i < ascending.length; i++) {
            sums[i + 1] = sums[i] + ascending[i];
        }
        int count = ascending.length;
        int dry = Search.first(
                0,
                Math.min(count, partitions - 1),
                n -> ascending[count - 1 - n] <= sums[count - n] / (partitions - n));
        return sums[count - dry] / (partitions - dry);
    }

    private boolean isHeavy(int point) {
        return points.weight(point) > heavyAbove;
    }

    /** Leaves a point at home if it fits. Else it goes where it displaces least, or failing that, where it fits best. */
    private void packHeavy(double capacity) {
        double[] loads = points.loads(owners, partitions);
        Lowest byLoad = new Lowest(loads);
        Lowest byPacked = new Lowest(packed);
        int[] heaviestFirst = IntStream.range(0, points.size())
                .filter(this::isHeavy)
                .boxed()
                .sorted(Comparator.comparingDouble(point -> -points.weight(point)))
                .mapToInt(Integer::intValue)
                .toArray();
        for (int point : heaviestFirst) {
            double weight = points.weight(point);
            int home = owners[point];
            if (!fits(weight, home, capacity)) {
                owners[point] = fits(weight, byLoad.index(), capacity) ? byLoad.index() : byPacked.index();
                byLoad.add(home, -weight);
                byLoad.add(owners[point], weight);
            }
            byPacked.add(owners[point], weight);
        }
    }

    private boolean fits(double weight, int partition, double capacity) {
        return packed[partition] == 0 || packed[partition] + weight <= capacity;
    }

    private void pourLight() {
        int[] light = IntStream.range(0, points.size())
                .filter(point -> !isHeavy(point))
                .toArray();
        double water = Arrays.stream(light).mapToDouble(points::weight).sum();
        double level = waterLevel(Arrays.stream(packed).sorted().toArray(), water, partitions);
        double[] loads = points.loads(owners, partitions);
        int[] receivers =
                IntStream.range(0, partitions).filter(p -> loads[p] < level).toArray();
        if (receivers.length == 0) {
            return;
        }
        // Rounding errors are carried from each receiver to the next, so that they do not pile up at the last.
        int next = 0;
        double room = 0;
        for (int point : surplus(light, loads, level)) {
            while (2 * room < points.weight(point) && next < receivers.length) {
                room += level - loads[receivers[next++]];
            }
            owners[point] = receivers[next - 1];
            room -= points.weight(point);
        }
    }

    /** Takes the highest hashes of each partition that is above the level, carrying rounding errors to the next. */
    private int[] surplus(int[] light, double[] loads, double level) {
        Grouping byOwner =
                Grouping.of(Arrays.stream(light).map(point -> owners[point]).toArray(), partitions);
        IntStream.Builder surplus = IntStream.builder();
        double owed = 0;
        for (int partition = 0; partition < partitions; partition++) {
            if (loads[partition] > level) {
                boolean full = packed[partition] >= level;
                owed += loads[partition] - Math.max(level, packed[partition]);
                // Moving a partition's only point would even out nothing.
                int lowest = byOwner.start(partition) + (packed[partition] == 0 ? 1 : 0);
                for (int position = byOwner.end(partition) - 1; position >= lowest; position--) {
                    int point = light[byOwner.rowAt(position)];
                    if (!full && 2 * owed <= points.weight(point)) {
                        break;
                    }
                    owed -= points.weight(point);
                    surplus.add(point);
                }
            }
        }
        return surplus.build().toArray();
    }
}
