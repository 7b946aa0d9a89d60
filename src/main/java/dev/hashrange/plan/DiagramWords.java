package dev.hashrange.plan;

import dev.hashrange.internal.Percent;
import dev.hashrange.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What both forms of a diagram say about a plan, and how it is fitted into lines. */
record DiagramWords(DiagramFlows flows) {
    private static final int MAX_NAME = 90;

    /** What would steer a terminal, break or reorder a line, or be illegal in XML. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\\x{fffe}\\x{ffff}]");

    /** Names a layout, in which a caller's hash function may print anything at any length. */
    static String name(Layout layout) {
        String name = UNPRINTABLE.matcher(layout.toString()).replaceAll("?");
        return fitting(name, MAX_NAME) == name.length() ? name : name.substring(0, fitting(name, MAX_NAME - 3)) + "...";
    }

    String movement() {
        return percent(flows.moved, flows.movedIsSampled) + " of keys move"
                + (flows.plan.isExact() ? "" : " (expected)");
    }

    String edges() {
        if (flows.edges.isEmpty()) {
            return "edges not counted at this size";
        }
        long edges = flows.edges.getAsLong();
        String total = format("%,d %s", edges, edges == 1 ? "edge" : "edges");
        long moving = flows.all.stream().filter(DiagramFlows.Flow::moves).count();
        return flows.isBundled() || flows.sampled ? total : format("%s, %,d moving", total, moving);
    }

    String share(double share) {
        return percent(share, flows.sampled);
    }

    private static String percent(double share, boolean estimate) {
        return estimate ? format("~%.1f%%", 100 * share) : Percent.of(share);
    }

    /** Returns a sentence for each way in which the diagram is less than the exact plan. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!flows.plan.isExact()) {
            notes.add("The hash functions differ, so shares are expectations.");
        }
        if (flows.isBundled()) {
            notes.add("A label such as " + (flows.from.bundle() > 1 ? flows.from : flows.to).label(0)
                    + " is a bundle of partitions, whose edges are added up.");
        }
        if (flows.sampled) {
            notes.add(format(
                    "Shares are estimates (~) from %,d sampled hashes, which may miss the smallest.",
                    DiagramFlows.SAMPLES));
        }
        return notes;
    }

    static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }

    /** Breaks text into lines, at spaces where it has them. */
    static List<String> wrap(String text, int columns) {
        List<String> lines = new ArrayList<>();
        String rest = text;
        for (int end = fitting(rest, columns); end < rest.length(); end = fitting(rest, columns)) {
            int space = rest.lastIndexOf(' ', end);
            lines.add(rest.substring(0, space > 0 ? space : end));
            rest = rest.substring(space > 0 ? space + 1 : end);
        }
        lines.add(rest);
        return lines;
    }

    /** Returns the length of the longest start that fits. Anything beyond ASCII may take two columns. */
    private static int fitting(String text, int columns) {
        int end = 0;
        for (int used = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
            used += text.charAt(end) < 0x80 ? 1 : 2;
            if (used > columns) {
                break;
            }
        }
        return end;
    }
}
