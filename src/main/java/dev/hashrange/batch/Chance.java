package dev.hashrange.batch;

import dev.hashrange.internal.Search;
import dev.hashrange.layout.Layout;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * Tests whether each distinct key could have drawn its partition at random, in proportion to the partitions' hashes.
 *
 * <p>Chi-squared would raise false alarms on heavy keys, small shares and sparse samples. These three tests use
 * inequalities that hold at every size, and the smallest of their p-values is tripled (Bonferroni).
 */
final class Chance {
    private static final int TESTS = 3;

    /** The steepest useful tilt, for weights up to 1: e^32 outweighs the odds against the smallest share. */
    private static final double MAX_TILT = 32;

    private final Layout layout;
    private final double[] shares;

    private Chance(Layout layout) {
        this.layout = layout;
        this.shares = new double[layout.partitions()];
        Arrays.setAll(shares, layout::hashCount);
        double space = Arrays.stream(shares).sum();
        Arrays.setAll(shares, partition -> shares[partition] / space);
    }

    /** Returns a p-value: under chance, it is at most x with a probability of at most x. */
    static double pValue(Points keys, Layout layout) {
        Chance test = new Chance(layout);
        Points counted = keys.withEqualWeights();
        double logP = Math.min(test.logSpread(counted), test.logOutlier(counted));
        if (keys.lightestWeight() < keys.weight(keys.heaviest())) {
            logP = Math.min(logP, test.logOutlier(keys));
        }
        return Math.min(1, TESTS * Math.exp(logP));
    }

    /**
     * Looks for one partition whose load is too high or too low. For every tilt t, Chernoff's bound with Jensen's
     * inequality puts the chance of a load as far out as L below {@code (1 - share + share * mean(e^(t * weight)))^n /
     * e^(t * L)}. Its logarithm is convex in t, so a binary search finds the best of a ladder of tilts.
     */
    private double logOutlier(Points keys) {
        double unit = keys.weight(keys.heaviest());
        double[] tilts = tilts(keys.size());
        double[] moments = new double[tilts.length];
        for (int step = 0; step < tilts.length; step++) {
            for (int key = 0; key < keys.size(); key++) {
                moments[step] += Math.exp(tilts[step] * (keys.weight(key) / unit));
            }
            moments[step] /= keys.size();
        }
        double[] loads = keys.loadsIn(layout);
        double least = 0;
        int tails = 0;
        for (int partition = 0; partition < shares.length; partition++) {
            double share = shares[partition];
            if (share > 0) {
                double load = loads[partition] / unit;
                IntToDoubleFunction bound =
                        step -> keys.size() * Math.log(1 - share + share * moments[step]) - tilts[step] * load;
                int best = Search.first(
                        0, tilts.length - 1, step -> bound.applyAsDouble(step + 1) >= bound.applyAsDouble(step));
                least = Math.min(least, bound.applyAsDouble(best));
                tails += 2;
            }
        }
        return least + Math.log(tails);
    }

    /** Returns ascending tilts of both signs, in steps of the square root of 2 down to {@code 1 / sqrt(keys)}. */
    private static double[] tilts(int keys) {
        int half = 1 + (int) (Math.log(MAX_TILT * MAX_TILT * keys) / Math.log(2));
        double[] tilts = new double[2 * half];
        for (int step = 0; step < half; step++) {
            tilts[step] = -MAX_TILT / Math.pow(2, step / 2.0);
            tilts[tilts.length - 1 - step] = -tilts[step];
        }
        return tilts;
    }

    /**
     * Looks for unevenness that is spread over many partitions. It compares chance with Polya urns, in which a key
     * favours the partitions that earlier keys drew. Under chance the mean of the urns' likelihood ratios has
     * expectation 1, so by Markov's inequality its reciprocal is a p-value.
     */
    private double logSpread(Points keys) {
        double[] counts = keys.loadsIn(layout);
        // An urn with many more balls than keys times sqrt(partitions) cannot be told from chance.
        double mostBalls = 4 * keys.size() * Math.sqrt(shares.length);
        double sumOfRatios = 0;
        int urns = 0;
        for (double balls = 1; balls <= mostBalls; balls *= 3, urns++) {
            double logRatio = -logGain(balls, keys.size());
            for (int partition = 0; partition < shares.length; partition++) {
                logRatio += logGain(balls * shares[partition], (int) counts[partition]);
            }
            sumOfRatios += Math.exp(logRatio);
        }
        return -Math.log(sumOfRatios / urns);
    }

    /** Returns the logarithm of {@code balls * (balls + 1) * ... / balls^draws}, with a factor for each draw. */
    private static double logGain(double balls, int draws) {
        double sum = 0;
        for (int earlier = 1; earlier < draws; earlier++) {
            sum += Math.log(1 + earlier / balls);
        }
        return sum;
    }
}
