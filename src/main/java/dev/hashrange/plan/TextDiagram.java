package dev.hashrange.plan;

import static dev.hashrange.plan.DiagramWords.format;

import dev.hashrange.plan.DiagramFlows.Flow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Draws a plan for a terminal: a summary, the layouts as bars, the transfers, and notes. */
final class TextDiagram {
    private static final int COLUMNS = 100;

    /** How many sources a row of transfers lists. Bundles have longer labels. */
    private static final int MAX_PARTITIONS_LISTED = 16;

    private static final int MAX_BUNDLES_LISTED = 6;

    private final DiagramFlows flows;
    private final DiagramWords words;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> notes = new LinkedHashSet<>();

    private TextDiagram(DiagramFlows flows) {
        this.flows = flows;
        this.words = new DiagramWords(flows);
    }

    static String draw(DiagramFlows flows) {
        return new TextDiagram(flows).draw();
    }

    private String draw() {
        line("from " + DiagramWords.name(flows.plan.from()));
        line("to   " + DiagramWords.name(flows.plan.to()));
        line(words.movement() + "; " + words.edges());
        long space = flows.from.side().space();
        bars("all hashes,", 0, space);
        if (!flows.plan.isExact()) {
            notes.add("A key's place in one bar says nothing about its place in the other.");
        } else if (flows.hasModulus() && space > DiagramBar.COLUMNS) {
            closeUp(space);
        }
        transfers();
        notes.addAll(words.notes());
        if (!notes.isEmpty()) {
            line("");
            notes.forEach(this::line);
        }
        return text.toString();
    }

    /** Centres on where the smaller modulus first starts over, as all moduli agree below that. */
    private void closeUp(long space) {
        int restart = IntStream.of(flows.from.side().step(), flows.to.side().step())
                .filter(step -> step > 1)
                .min()
                .orElseThrow();
        int hashes = restart < 100 ? 24 : 8; // longer ids need more columns
        bars("close-up of hashes", Math.max(0, Math.min(restart - hashes / 2, space - hashes)), hashes);
    }

    private void bars(String heading, long start, long hashes) {
        DiagramBar inputs = DiagramBar.of(flows.from, start, hashes);
        DiagramBar outputs = DiagramBar.of(flows.to, start, hashes);
        line("");
        line(format("%s %,d to %,d", heading, start, start + hashes - 1));
        overflow(inputs);
        line("in " + inputs.bar());
        line("out" + outputs.bar());
        overflow(outputs);
        if ((inputs.bar() + outputs.bar()).contains("#")) {
            notes.add("A # is a column in which several intervals begin.");
        }
    }

    private void overflow(DiagramBar bar) {
        if (!bar.overflow().isEmpty()) {
            line("   " + bar.overflow());
            notes.add("An id outside a bar belongs to the mark at its first digit. Ids with no room are left out.");
        }
    }

    private void transfers() {
        String template = "%" + Math.max("output".length(), flows.to.labelLength()) + "s  %7s  %7s  ";
        String heading = format(template, "output", "share", "stays");
        line("");
        line(heading + "moves in from");
        for (int row = 0; row < flows.to.rows(); row++) {
            int output = row;
            double share = flows.share(flow -> flow.output() == output);
            double staying = flows.share(flow -> flow.output() == output && !flow.moves());
            StringBuilder line = new StringBuilder(format(
                    template,
                    flows.to.label(row),
                    share > 0 || flows.sampled ? words.share(share) : "empty",
                    staying > 0 ? words.share(staying) : "-"));
            for (String source : sources(row)) {
                if (line.length() + source.length() > COLUMNS) {
                    line(line.toString());
                    line = new StringBuilder(" ".repeat(heading.length()));
                }
                line.append(source).append("  ");
            }
            line(line.toString());
        }
    }

    /** Lists the rows that move keys to an output row. Of many, it names the largest and sums up the rest. */
    private List<String> sources(int output) {
        List<Flow> largestFirst = flows.all.stream()
                .filter(flow -> flow.output() == output && flow.moves())
                .sorted(Comparator.comparingDouble(Flow::share).reversed())
                .toList();
        int room = flows.from.bundle() > 1 ? MAX_BUNDLES_LISTED : MAX_PARTITIONS_LISTED;
        int named = largestFirst.size() <= room ? largestFirst.size() : room - 1;
        List<String> sources = new ArrayList<>();
        largestFirst.stream()
                .limit(named)
                .sorted(Comparator.comparingInt(Flow::input))
                .forEach(flow -> sources.add(flows.from.label(flow.input()) + " (" + words.share(flow.share()) + ")"));
        if (named < largestFirst.size()) {
            double rest =
                    largestFirst.stream().skip(named).mapToDouble(Flow::share).sum();
            sources.add(format("+%d more (%s)", largestFirst.size() - named, words.share(rest)));
        }
        return sources;
    }

    private void line(String line) {
        text.append(line.stripTrailing()).append('\n');
    }
}
