package dev.hashrange.batch;

import dev.hashrange.layout.Layout;
import java.util.Arrays;

/** Positive weights at points of the hash space, in ascending order. Several points may share a hash. */
final class Points {
    private final int[] hashes;
    private final double[] weights;
    private final int[] rows;
    private final double total;

    Points(int[] hashes, double[] weights, int[] rows) {
        this.hashes = hashes;
        this.weights = weights;
        this.rows = rows;
        this.total = Arrays.stream(weights).sum();
    }

    int size() {
        return hashes.length;
    }

    long hash(int point) {
        return Integer.toUnsignedLong(hashes[point]);
    }

    double weight(int point) {
        return weights[point];
    }

    /** Returns a row of the sample that gave rise to a point. */
    int row(int point) {
        return rows[point];
    }

    double total() {
        return total;
    }

    int heaviest() {
        int heaviest = 0;
        for (int point = 1; point < size(); point++) {
            if (weights[point] > weights[heaviest]) {
                heaviest = point;
            }
        }
        return heaviest;
    }

    double lightestWeight() {
        return Arrays.stream(weights).min().orElseThrow();
    }

    /**
     * Tells whether the heaviest point exceeds an even share by itself. In a sample with fewer points than partitions
     * they all do, so it must also stand out from the others.
     */
    boolean hasHotPoint(int partitions) {
        double weight = weights[heaviest()];
        return weight > total / partitions && (size() == 1 || weight > 2 * ((total - weight) / (size() - 1)));
    }

    Points withEqualWeights() {
        double[] ones = new double[size()];
        Arrays.fill(ones, 1);
        return new Points(hashes, ones, rows);
    }

    /** Joins the points that share a hash, which no layout can part. */
    Points onePerHash() {
        int[] distinct = new int[size()];
        double[] sums = new double[size()];
        int[] someRows = new int[size()];
        int count = 0;
        for (int point = 0; point < size(); point++) {
            if (point == 0 || hashes[point] != hashes[point - 1]) {
                distinct[count] = hashes[point];
                someRows[count++] = rows[point];
            }
            sums[count - 1] += weights[point];
        }
        return count == size()
                ? this
                : new Points(
                        Arrays.copyOf(distinct, count), Arrays.copyOf(sums, count), Arrays.copyOf(someRows, count));
    }

    int[] partitionsIn(Layout layout) {
        return Arrays.stream(hashes).map(layout::partitionOfHash).toArray();
    }

    double[] loads(int[] partitionOfPoint, int partitions) {
        double[] loads = new double[partitions];
        for (int point = 0; point < size(); point++) {
            loads[partitionOfPoint[point]] += weights[point];
        }
        return loads;
    }

    double[] loadsIn(Layout layout) {
        return loads(partitionsIn(layout), layout.partitions());
    }
}
