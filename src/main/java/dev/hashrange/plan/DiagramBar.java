package dev.hashrange.plan;

import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * Who owns a stretch of hashes, in one line of text. A {@code |} marks the column in which a run begins, and a {@code #}
 * one in which several do. The owner of the last of them follows the mark, or else goes in a second line if that has room.
 */
record DiagramBar(String bar, String overflow) {
    /** Divides evenly by most small partition counts. */
    static final int COLUMNS = 96;

    static DiagramBar of(DiagramSide layout, long start, long hashes) {
        if (layout.side().isModulus() && hashes > COLUMNS) {
            String text = DiagramWords.format(
                    " %,d partitions interleave, hash by hash ", layout.side().partitions());
            String left = "|" + "/".repeat((COLUMNS - text.length()) / 2) + text;
            return new DiagramBar(left + "/".repeat(COLUMNS - left.length()) + "|", "");
        }
        IntToLongFunction firstHashIn = column -> start + (column * hashes + COLUMNS - 1) / COLUMNS;
        StringBuilder marks = new StringBuilder();
        for (int column = 0; column < COLUMNS; column++) {
            long first = firstHashIn.applyAsLong(column);
            long end = firstHashIn.applyAsLong(column + 1);
            long run = first == start ? start : layout.endOfRun(first - 1);
            marks.append(run >= end ? ' ' : layout.endOfRun(run) < end ? '#' : '|');
        }
        return label(marks + "|", column -> layout.side().ownerOf(firstHashIn.applyAsLong(column + 1) - 1));
    }

    private static DiagramBar label(String marks, IntUnaryOperator lastOwnerIn) {
        StringBuilder bar = new StringBuilder(marks);
        StringBuilder overflow = new StringBuilder();
        for (int column = 0; column < COLUMNS; column++) {
            if (marks.charAt(column) == ' ') {
                continue;
            }
            String owner = Integer.toString(lastOwnerIn.applyAsInt(column));
            if (marks.startsWith(" ".repeat(owner.length()), column + 1)) {
                bar.replace(column + 1, column + 1 + owner.length(), owner);
            } else if ((overflow.isEmpty() || overflow.length() < column) && column + owner.length() <= bar.length()) {
                overflow.append(" ".repeat(column - overflow.length())).append(owner);
            }
        }
        return new DiagramBar(bar.toString(), overflow.toString());
    }
}
