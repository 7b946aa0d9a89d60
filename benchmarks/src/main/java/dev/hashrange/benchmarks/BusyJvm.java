package dev.hashrange.benchmarks;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.hashrange.HashPartitioner;
import dev.hashrange.Partitioner;
import dev.hashrange.benchmarks.Inputs.Alphabet;
import dev.hashrange.benchmarks.Row.Pass;
import dev.hashrange.compat.Preset;
import dev.hashrange.hash.HashFunction;
import dev.hashrange.layout.Scheme;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Uses many hash functions, schemes and partitioners first, so that the JIT's profiles are those of a real application. */
final class BusyJvm {
    static int sink;

    private BusyJvm() {}

    static Pass then(Supplier<Pass> setUp) {
        List<Partitioner> partitioners = new ArrayList<>(List.of(
                Partitioner.roundRobin(),
                Partitioner.defaultPartitioner(),
                Preset.KAFKA_JAVA.partitioner(),
                Preset.SPARK_SQL.partitioner()));
        for (HashFunction hash : List.of(
                HashFunction.murmur3(),
                HashFunction.murmur3(1),
                HashFunction.crc32(),
                (key, offset, length) -> length)) {
            for (Scheme scheme : Scheme.values()) {
                partitioners.add(HashPartitioner.of(hash, scheme));
            }
        }
        List<Hasher32> hashers = List.of(Hashing.murmur3_32(), Hashing.xxh3_64(), Hashing.rapidhashV3());
        for (Alphabet alphabet : Alphabet.values()) {
            for (String text : Inputs.texts(2000, 0, 60, alphabet)) {
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                for (Partitioner partitioner : partitioners) {
                    sink += partitioner.partition(text, 12)
                            + partitioner.partition(bytes, 12)
                            + partitioner.partition((long) sink, 12);
                }
                for (Hasher32 hasher : hashers) {
                    sink += hasher.hashBytesToInt(bytes) + hasher.hashLongToInt(sink);
                }
            }
        }
        return setUp.get();
    }
}
