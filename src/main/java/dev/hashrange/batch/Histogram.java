package dev.hashrange.batch;

import dev.hashrange.internal.Percent;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;

/** Draws loads as bars of text. */
final class Histogram {
    private static final int MAX_ROWS = 32;
    private static final int BAR_WIDTH = 40;

    private Histogram() {}

    /** Where a row stands for several partitions its bar is the busiest one's, as an average would hide it. */
    static String draw(double[] loads, double total, int owners) {
        int perRow = (loads.length - 1) / MAX_ROWS + 1;
        double peak = Arrays.stream(loads).max().orElseThrow();
        String heading = perRow == 1 ? "partition" : "partitions";
        int width = Math.max(
                heading.length(), 2 * Integer.toString(loads.length - 1).length() + 1);
        String columns = "%" + width + "s  %6s  %9s  %s";
        StringBuilder text = new StringBuilder();
        appendRow(text, columns, heading, "load", perRow == 1 ? "load/mean" : "peak/mean", "");
        for (int first = 0; first < loads.length; first += perRow) {
            int last = Math.min(first + perRow, loads.length) - 1;
            DoubleSummaryStatistics row = Arrays.stream(loads, first, last + 1).summaryStatistics();
            long bar = row.getMax() == 0 ? 0 : Math.max(1, Math.round(row.getMax() / peak * BAR_WIDTH));
            appendRow(
                    text,
                    columns,
                    first == last ? Integer.toString(first) : first + "-" + last,
                    Percent.of(row.getSum() / total),
                    String.format(Locale.ROOT, "%.2f", row.getMax() / total * owners),
                    "#".repeat((int) bar));
        }
        return text.toString();
    }

    private static void appendRow(StringBuilder text, String columns, Object... cells) {
        text.append(String.format(Locale.ROOT, columns, cells).stripTrailing()).append('\n');
    }
}
