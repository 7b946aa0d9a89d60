package dev.hashrange.plan;

/** The number of edges, and the most that meet at one partition of a source. */
record Fans(long edges, int widest) {
    static Fans of(Partners partners, Partners reverse) {
        return partners.countsQuickly() ? byCounting(partners) : byCoverage(reverse);
    }

    private static Fans byCounting(Partners partners) {
        long edges = 0;
        int widest = 0;
        for (int partition = 0; partition < partners.source.partitions(); partition++) {
            int count = partners.count(partition);
            edges += count;
            widest = Math.max(widest, count);
        }
        return new Fans(edges, widest);
    }

    /** A partition has as many partners as there are spans from the other side that cover it. */
    private static Fans byCoverage(Partners reverse) {
        int[] change = new int[reverse.target.partitions() + 1];
        for (int partition = 0; partition < reverse.source.partitions(); partition++) {
            Spans spans = reverse.spansOf(partition);
            for (int i = 0; i < spans.size(); i++) {
                change[spans.start(i)]++;
                change[spans.end(i)]--;
            }
        }
        long edges = 0;
        int widest = 0;
        int covering = 0;
        for (int step : change) {
            covering += step;
            edges += covering;
            widest = Math.max(widest, covering);
        }
        return new Fans(edges, widest);
    }
}
