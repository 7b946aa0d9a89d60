package dev.hashrange.kafka;

import dev.hashrange.compat.Preset;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.Scheme;
import java.util.function.IntFunction;

/** The values of {@code hashrange.placement}: rules that place serialized keys over any number of partitions. */
enum Placement {
    HASH_RANGE(Scheme.HASH_RANGE::layout),
    HASH_MODULUS(Scheme.HASH_MODULUS::layout),
    KAFKA_JAVA(Preset.KAFKA_JAVA::layout),
    LIBRDKAFKA(Preset.LIBRDKAFKA::layout),
    SARAMA(Preset.SARAMA::layout),
    KAFKA_GO_HASH(Preset.KAFKA_GO_HASH::layout),
    KAFKA_GO_REFERENCE(Preset.KAFKA_GO_REFERENCE::layout);

    @SuppressWarnings("ImmutableEnumChecker") // Each one is a method of an enum constant.
    private final IntFunction<Layout> layouts;

    Placement(IntFunction<Layout> layouts) {
        this.layouts = layouts;
    }

    Layout layout(int partitions) {
        return layouts.apply(partitions);
    }

    /** Tells whether this rule gives that layout at the layout's own count. */
    boolean produces(Layout layout) {
        return layout(layout.partitions()).equals(layout);
    }

    boolean hashesEmptyKey() {
        return this != LIBRDKAFKA;
    }
}
