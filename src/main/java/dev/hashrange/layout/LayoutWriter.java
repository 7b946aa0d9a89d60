package dev.hashrange.layout;

import dev.hashrange.hash.HashFunction;
import dev.hashrange.internal.HashTraits;
import dev.hashrange.internal.Names;
import java.util.HexFormat;

/** Writes stored text. The scheme or the intervals come last, so that text that was cut short never parses. */
final class LayoutWriter {
    static final int FORMAT = 1;
    static final String TABLE = "table";

    private LayoutWriter() {}

    static String write(SchemeLayout layout) {
        StringBuilder text = layout.bits() == Integer.SIZE
                ? header(layout.partitions(), layout.hashFunction())
                : header(layout.partitions(), HashFunction.murmur3())
                        .append(" bits=")
                        .append(layout.bits());
        return text.append(" scheme=").append(Names.of(layout.scheme())).toString();
    }

    static String write(int partitions, HashFunction hash, Segments segments) {
        StringBuilder text = header(partitions, hash).append(" scheme=").append(TABLE);
        for (int i = 0; i < segments.size(); i++) {
            text.append(' ').append(segments.owner(i)).append(':');
            HashInterval.appendTo(text, segments.start(i), segments.end(i));
        }
        return text.toString();
    }

    private static StringBuilder header(int partitions, HashFunction hash) {
        if (!(hash instanceof HashTraits traits)) {
            throw new IllegalStateException("cannot store a layout whose hash function has no name;"
                    + " make the layout with HashFunction.named(name, yourHash)");
        }
        StringBuilder text = new StringBuilder("hashrange/").append(FORMAT);
        text.append(" partitions=").append(partitions).append(" hash=").append(traits.storedName());
        if (traits.seed() != 0) {
            text.append(" seed=").append(traits.seed());
        }
        traits.ownFingerprint()
                .ifPresent(digest ->
                        text.append(" fingerprint=").append(HexFormat.of().toHexDigits(digest)));
        return text;
    }

    /** Names the hash function in a layout's {@code toString()}, unless it is the default. */
    static String hashSuffix(HashFunction hash) {
        if (hash.equals(HashFunction.murmur3())) {
            return "";
        }
        // Object's own toString() differs from run to run.
        String text = hash.toString();
        return ", " + (text.startsWith(hash.getClass().getName() + "@") ? "unnamed hash" : text);
    }
}
