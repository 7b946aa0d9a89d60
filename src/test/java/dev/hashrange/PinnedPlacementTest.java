package dev.hashrange;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.hashrange.compat.Preset;
import dev.hashrange.hash.HashFunction;
import dev.hashrange.layout.Layout;
import dev.hashrange.layout.RangeTable;
import dev.hashrange.layout.Scheme;
import dev.hashrange.layout.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Users have stored data by these answers. If a test here fails, the change moves keys: fix the change, not the pins. */
class PinnedPlacementTest {
    @Test
    void checksumsOfSeededSamples() throws IOException {
        Map<String, String> sums = new TreeMap<>();
        for (HashFunction hash : List.of(HashFunction.murmur3(), HashFunction.murmur3(-7), HashFunction.crc32())) {
            for (Scheme scheme : Scheme.values()) {
                HashPartitioner partitioner = HashPartitioner.of(hash, scheme);
                sums.put(partitioner.toString(), ofKeys(partitioner, Integer.MAX_VALUE));
            }
        }
        for (Preset preset : Preset.values()) {
            sums.put(preset.name(), ofKeys(preset.partitioner(), Integer.MAX_VALUE));
        }
        for (int max : new int[] {128, 720, 32768}) {
            sums.put("flink(" + max + ")", ofKeys(Preset.flink(max), max));
        }
        sums.put("even", ofTables((table, random) -> RangeTable.even(1 + random.nextInt(300))));
        sums.put(
                "even.resize",
                ofTables((table, random) ->
                        RangeTable.even(1 + random.nextInt(100)).resize(1 + random.nextInt(100))));
        sums.put("weighted", ofTables((table, random) -> RangeTable.weighted(Tables.weights(random))));
        sums.put("resize", ofTables((table, random) -> table.resize(1 + random.nextInt(60))));
        sums.put("withWeights", ofTables((table, random) -> table.withWeights(Tables.weights(random))));
        sums.put("split", ofTables((table, random) -> table.split(random.nextInt(table.partitions()))));
        sums.put("merge", ofTables((table, random) -> table.split(0).merge(1 + random.nextInt(table.partitions()), 0)));
        sums.put(
                "assign",
                ofTables((table, random) ->
                        table.assign(Tables.interval(random), random.nextInt(table.partitions() + 1))));

        assertThat(sums.entrySet().stream()
                        .map(sum -> sum.getValue() + " " + sum.getKey() + "\n")
                        .collect(Collectors.joining()))
                .isEqualTo(Files.readString(Path.of("src/test/resources/placement-checksums.txt")));
    }

    private static String ofKeys(Partitioner partitioner, int maxPartitions) {
        Random random = new Random(1);
        Hasher sum = Hashing.sha256().newHasher();
        for (int kind = 0; kind < 5; kind++) {
            try {
                for (int i = 0; i < 20_000; i++) {
                    int n = 1 + (Samples.count(random) - 1) % maxPartitions;
                    int length = 1 + random.nextInt(i % 100 == 0 ? 1000 : 48);
                    sum.putInt(
                            switch (kind) {
                                case 0 -> partitioner.partition(random.nextInt() >> i, n);
                                case 1 -> partitioner.partition(random.nextLong() >> i, n);
                                case 2 -> partitioner.partition(new UUID(random.nextLong(), random.nextLong()), n);
                                case 3 -> partitioner.partition(Samples.bytes(random, length), n);
                                default -> partitioner.partition(Samples.text(random, length), n);
                            });
                }
            } catch (IllegalArgumentException refusedKind) {
                sum.putInt(-1);
            }
        }
        return sum.hash().toString().substring(0, 16);
    }

    private static String ofTables(BiFunction<RangeTable, Random, RangeTable> change) {
        Random random = new Random(2);
        Hasher sum = Hashing.sha256().newHasher();
        for (int i = 0; i < 1000; i++) {
            RangeTable table = change.apply(Tables.random(random), random);
            sum.putString(table.toText(), UTF_8).putInt(table.partition(random.nextLong()));
        }
        return sum.hash().toString().substring(0, 16);
    }

    @Test
    void publishedKeyVectors() throws IOException {
        assertThat(VectorFile.rows("docs/vectors/keys.tsv"))
                .hasSizeGreaterThan(200)
                .allSatisfy(row -> {
                    HashFunction hash = row[2].equals("crc32")
                            ? HashFunction.crc32()
                            : HashFunction.murmur3(Integer.parseInt(row[3]));
                    int n = Integer.parseInt(row[5]);
                    int column = 6;
                    for (Scheme scheme : Scheme.values()) {
                        assertThat(VectorFile.place(HashPartitioner.of(hash, scheme), row, n))
                                .isEqualTo(scheme.partition(Integer.parseUnsignedInt(row[4], 16), n))
                                .isEqualTo(Integer.parseInt(row[column++]));
                    }
                });
    }

    @Test
    void publishedTableVectors() throws IOException {
        assertThat(VectorFile.rows("docs/vectors/tables.tsv"))
                .hasSizeGreaterThan(30)
                .allSatisfy(row -> {
                    RangeTable table = RangeTable.parse(row[0]);
                    double[] numbers = Arrays.stream(row[2].split(" ", -1))
                            .mapToDouble(Double::parseDouble)
                            .toArray();
                    Layout changed = switch (row[1]) {
                        case "resize" -> table.resize((int) numbers[0]);
                        case "split" -> table.split((int) numbers[0]);
                        case "merge" -> table.merge((int) numbers[0], (int) numbers[1]);
                        case "weighted" -> RangeTable.weighted(numbers);
                        default -> table.withWeights(numbers);
                    };
                    assertThat(changed.toText()).isEqualTo(row[3]);
                });
    }
}
