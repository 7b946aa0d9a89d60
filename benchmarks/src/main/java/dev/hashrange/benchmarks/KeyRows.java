package dev.hashrange.benchmarks;

import static dev.hashrange.benchmarks.Inputs.KEYS;
import static dev.hashrange.benchmarks.Row.Role.ASIDE;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.hashrange.Partitioner;
import dev.hashrange.benchmarks.Inputs.Alphabet;
import dev.hashrange.benchmarks.Placers.CommonsCodec;
import dev.hashrange.benchmarks.Placers.Guava;
import dev.hashrange.benchmarks.Placers.Hash4j;
import dev.hashrange.benchmarks.Placers.JdkCrc32;
import dev.hashrange.benchmarks.Placers.Kafka;
import dev.hashrange.benchmarks.Placers.Ours;
import dev.hashrange.benchmarks.Placers.PluggedIn;
import dev.hashrange.benchmarks.Row.Pass;
import dev.hashrange.compat.Preset;
import dev.hashrange.hash.HashFunction;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** From a key to a partition, one by one and in batches. */
final class KeyRows {
    private static final int MILLION = 1 << 20;

    private KeyRows() {}

    static List<Row> all() {
        List<Row> rows = new ArrayList<>();
        for (Keys keys : List.of(
                Keys.INTS,
                Keys.LONGS,
                Keys.UUIDS,
                Keys.BYTES,
                Keys.bytes(4, 4),
                Keys.bytes(8, 8),
                Keys.bytes(16, 16),
                Keys.bytes(36, 36),
                Keys.bytes(40, 100),
                Keys.bytes(4, 1024),
                Keys.bytes(1024, 1024),
                Keys.buffers(false),
                Keys.buffers(true),
                Keys.TEXT,
                Keys.text("ASCII", 36, 36, Alphabet.ASCII),
                Keys.text("ASCII", 1024, 1024, Alphabet.ASCII),
                Keys.text("Latin-1", 4, 40, Alphabet.LATIN_1),
                Keys.text("CJK", 4, 40, Alphabet.CJK))) {
            rows.add(murmur3(keys));
        }
        for (Keys keys : List.of(Keys.LONGS, Keys.BYTES, Keys.bytes(1024, 1024), Keys.buffers(true), Keys.TEXT)) {
            rows.add(keys.row("CRC32", "")
                    .ours(() -> keys.by(new Ours(Partitioner.hashRange(HashFunction.crc32()))))
                    .peer("JDK", () -> keys.by(new JdkCrc32())));
        }
        for (int size : new int[] {16, 1024, MILLION}) {
            addBatches(rows, size);
        }
        for (Keys keys : List.of(Keys.LONGS, Keys.BYTES, Keys.TEXT)) {
            rows.add(keys.row("After other use", "")
                    .ours(() -> BusyJvm.then(() -> keys.by(new Ours(Partitioner.hashRange()))))
                    .peer("hash4j", () -> BusyJvm.then(() -> keys.by(hash4j()))));
        }
        rows.add(Keys.BYTES
                .row("After other use", "CRC32, ")
                .ours(() -> BusyJvm.then(() -> Keys.BYTES.by(new Ours(Partitioner.hashRange(HashFunction.crc32())))))
                .peer("JDK", () -> BusyJvm.then(() -> Keys.BYTES.by(new JdkCrc32()))));
        rows.add(Keys.TEXT
                .row("After other use", "KAFKA_JAVA, ")
                .ours(() -> BusyJvm.then(() -> Keys.TEXT.by(new Ours(Preset.KAFKA_JAVA.partitioner()))))
                .peer("Kafka", () -> BusyJvm.then(() -> Keys.TEXT.by(new Kafka()))));
        return rows;
    }

    private static Placer hash4j() {
        return new Hash4j(Hashing.murmur3_32());
    }

    private static Row murmur3(Keys keys) {
        Row row = keys.row("Murmur3", "")
                .ours(() -> keys.by(new Ours(Partitioner.hashRange())))
                .peer("hash4j", () -> keys.by(hash4j()))
                .peer("Guava", () -> keys.by(Guava.murmur3()))
                .peer("commons-codec", () -> keys.by(new CommonsCodec()))
                .peer("Kafka", () -> keys.by(new Kafka()));
        if (List.of("long", "4-40 bytes", "1024 bytes").contains(keys.name())) {
            for (var hasher :
                    List.of(new Named("rapidhash", Hashing::rapidhashV3), new Named("XXH3", Hashing::xxh3_64))) {
                row.add(
                        hasher.name(),
                        ASIDE,
                        () -> keys.by(new Hash4j(hasher.make().get())));
                row.add(
                        hasher.name() + " plugged in",
                        ASIDE,
                        () -> keys.by(new Ours(Partitioner.hashRange(
                                new PluggedIn(hasher.make().get())))));
            }
        }
        return row;
    }

    private record Named(String name, Supplier<com.dynatrace.hash4j.hashing.Hasher32> make) {}

    /** No peer has a batch call, so each runs its own loop over the same keys. */
    private static void addBatches(List<Row> rows, int size) {
        int count = Math.max(size, KEYS);
        int n = Inputs.partitions;
        Partitioner ours = Partitioner.hashRange();
        BiConsumer<Keys, Supplier<Pass>> add = (kind, batched) -> {
            Keys keys = kind.times(count);
            rows.add(keys.row("Batches", (size == MILLION ? "a million" : size) + " of ")
                    .ours(batched)
                    .peer("hash4j", () -> keys.by(hash4j()))
                    .peer("Guava", () -> keys.by(Guava.murmur3())));
        };
        add.accept(
                Keys.INTS,
                () -> inBatches(
                        Inputs.ints(count),
                        size,
                        Arrays::copyOfRange,
                        (batch, out) -> ours.partitionAll(batch, n, out)));
        add.accept(
                Keys.LONGS,
                () -> inBatches(
                        Inputs.longs(count),
                        size,
                        Arrays::copyOfRange,
                        (batch, out) -> ours.partitionAll(batch, n, out)));
        IntConsumer addBytes = longest -> add.accept(
                Keys.bytes(4, longest),
                () -> inBatches(
                        Inputs.bytes(count, 4, longest),
                        size,
                        Arrays::copyOfRange,
                        (batch, out) -> ours.partitionAll(batch, n, out)));
        addBytes.accept(40);
        add.accept(
                Keys.TEXT,
                () -> inBatches(
                        Inputs.texts(count),
                        size,
                        Arrays::copyOfRange,
                        (batch, out) -> ours.partitionAll(batch, n, out)));
        if (size == 1024) {
            addBytes.accept(1024);
        }
    }

    private interface Slicer<A> {
        A copyOfRange(A array, int from, int to);
    }

    private static <A> Pass inBatches(A keys, int size, Slicer<A> slicer, BiConsumer<A, int[]> place) {
        List<A> batches = new ArrayList<>();
        for (int at = 0; at < Array.getLength(keys); at += size) {
            batches.add(slicer.copyOfRange(keys, at, at + size));
        }
        return out -> {
            for (int i = 0; i < batches.size(); i++) {
                place.accept(batches.get(i), out);
            }
            return out;
        };
    }
}
