package dev.hashrange.benchmarks;

import dev.hashrange.benchmarks.Row.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns a run's scores into a Markdown table and a chart. */
record Report(List<Row> rows, Map<String, Score> scores, String method) {
    /** The time and allocation of one pass. */
    record Score(double nanos, double bytes) {}

    private record Result(String name, Role role, double nanos, double bytes) {
        @Override
        public String toString() {
            return name + " " + duration(nanos);
        }
    }

    /** Writes both files, and returns the table. */
    String write(Path folder, int jdk) throws IOException {
        StringBuilder table = new StringBuilder();
        Chart chart = new Chart("JDK " + jdk + ": the best peer's time over hashrange's");
        String section = "";
        for (Row row : rows) {
            List<Result> others = results(row);
            if (others.isEmpty() || others.get(0).role() != Role.OURS) {
                continue;
            }
            if (!section.equals(row.section)) {
                section = row.section;
                table.append("\n## ").append(section).append("\n\n");
                table.append(
                        "| row | hashrange | allocated | ratio | best peer | others |\n|---|--:|--:|--:|---|---|\n");
            }
            Result ours = others.remove(0);
            others.sort(Comparator.comparing(Result::role).thenComparing(Result::nanos));
            Result best = !others.isEmpty() && others.get(0).role() == Role.PEER ? others.remove(0) : null;
            String ratio = "";
            if (best != null) {
                chart.add(section, row.name, best.nanos() / ours.nanos());
                ratio = format(best.nanos() < ours.nanos() * 0.995 ? "**%.2f**" : "%.2f", best.nanos() / ours.nanos());
            }
            table.append(format(
                    "| %s | %s | %,.0f B | %s | %s | %s |\n",
                    row.name.replace("<", "&lt;"),
                    duration(ours.nanos()),
                    ours.bytes(),
                    ratio,
                    best == null ? "" : best,
                    others.stream().map(Result::toString).collect(Collectors.joining(", "))));
        }
        String name = "jdk" + jdk;
        Files.writeString(folder.resolve(name + ".svg"), chart.toSvg());
        Files.writeString(folder.resolve(name + ".md"), format("""
                # Benchmark results on JDK %d

                Written by `benchmarks/run`. %s

                Time and allocation are per key, and per call under "Plans and layouts". The ratio is the best peer's time
                over ours, in bold where we lose. [Performance](../performance.md) explains the rows.

                ![The ratios as a chart](%s.svg)
                %s""", jdk, method, name, table));
        return table.toString();
    }

    private List<Result> results(Row row) {
        List<Result> results = new ArrayList<>();
        for (Row.Contender contender : row.contenders) {
            Score score = scores.get(row.id(contender));
            if (score != null) {
                results.add(new Result(
                        contender.name(),
                        contender.role(),
                        score.nanos() / row.operations,
                        score.bytes() / row.operations));
            }
        }
        return results;
    }

    private static String duration(double nanos) {
        return nanos < 999.5
                ? format("%.3g ns", nanos)
                : nanos < 999_500 ? format("%.3g \u00b5s", nanos / 1e3) : format("%.3g ms", nanos / 1e6);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
