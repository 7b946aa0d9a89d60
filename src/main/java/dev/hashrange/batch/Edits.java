package dev.hashrange.batch;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.hashrange.hash.HashFunction;
import dev.hashrange.internal.HashTraits;
import dev.hashrange.layout.HashInterval;
import dev.hashrange.layout.RangeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives many intervals of a table to many partitions, from the lowest hash up. */
final class Edits {
    private record Piece(HashInterval hashes, int owner) {}

    private final RangeTable base;
    private final List<Piece> pieces = new ArrayList<>();
    private long covered;

    Edits(RangeTable base) {
        this.base = base;
    }

    void assign(long start, long end, int owner) {
        keepUpTo(start);
        extendTo(end, owner);
    }

    private void keepUpTo(long end) {
        while (covered < end) {
            extendTo(Math.min(end, base.intervalAt((int) covered).end()), base.partitionOfHash((int) covered));
        }
    }

    private void extendTo(long end, int owner) {
        int last = pieces.size() - 1;
        long start = last >= 0 && pieces.get(last).owner() == owner
                ? pieces.remove(last).hashes().start()
                : covered;
        pieces.add(new Piece(new HashInterval(start, end), owner));
        covered = end;
    }

    /** Stored text builds a table in one pass, but only for a hash function that has a name. */
    RangeTable result() {
        keepUpTo(1L << Integer.SIZE);
        return base.hashFunction() instanceof HashTraits ? parsed() : assignedInTurn();
    }

    private RangeTable parsed() {
        HashFunction hash = base.hashFunction();
        String whole =
                RangeTable.even(1, hash).withPartitions(base.partitions()).toText();
        StringBuilder text = new StringBuilder(whole.substring(0, whole.lastIndexOf(' ')));
        pieces.forEach(
                piece -> text.append(' ').append(piece.owner()).append(':').append(piece.hashes()));
        return RangeTable.parse(text.toString(), hash);
    }

    private RangeTable assignedInTurn() {
        RangeTable table = base;
        for (Map.Entry<Integer, List<HashInterval>> owned : pieces.stream()
                .collect(groupingBy(Piece::owner, mapping(Piece::hashes, toList())))
                .entrySet()) {
            table = table.assignAll(owned.getValue(), owned.getKey());
        }
        return table;
    }
}
