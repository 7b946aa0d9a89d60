package dev.hashrange.benchmarks;

import static dev.hashrange.benchmarks.Inputs.KEYS;
import static dev.hashrange.benchmarks.Row.each;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaLongObjectInspector;
import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.javaStringObjectInspector;

import dev.hashrange.Partitioner;
import dev.hashrange.benchmarks.Placers.Ours;
import dev.hashrange.benchmarks.Row.Pass;
import dev.hashrange.compat.Preset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.iceberg.util.BucketUtil;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.spark.HashPartitioner;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.apache.spark.unsafe.types.UTF8String;

/** Each preset beside the innermost call of the system that it imitates, starting from the same Java key. */
final class PresetRows {
    private final List<Row> rows = new ArrayList<>();
    private final int n = Inputs.partitions;

    private PresetRows() {}

    static List<Row> all() {
        return new PresetRows().addAll();
    }

    private List<Row> addAll() {
        add(Preset.KAFKA_JAVA, Keys.BYTES, "Kafka", () -> Keys.BYTES.by(new Placers.Kafka()));
        add(Preset.KAFKA_JAVA, Keys.LONGS, "Kafka", () -> {
            LongSerializer serializer = new LongSerializer();
            return longs(key -> BuiltInPartitioner.partitionForKey(serializer.serialize("topic", key), n));
        });
        add(Preset.KAFKA_JAVA, Keys.TEXT, "Kafka", () -> {
            StringSerializer serializer = new StringSerializer();
            return texts(key -> BuiltInPartitioner.partitionForKey(serializer.serialize("topic", key), n));
        });
        add(Preset.LIBRDKAFKA, Keys.BYTES, "JDK", () -> Keys.BYTES.by(new Placers.JdkCrc32()));
        rows.add(
                Keys.BYTES.row("Presets", "SARAMA, ").ours(() -> Keys.BYTES.by(new Ours(Preset.SARAMA.partitioner()))));
        add(Preset.SPARK_RDD, Keys.LONGS, "Spark", () -> longs(new HashPartitioner(n)::getPartition));
        add(Preset.SPARK_RDD, Keys.TEXT, "Spark", () -> texts(new HashPartitioner(n)::getPartition));
        add(
                Preset.SPARK_SQL,
                Keys.LONGS,
                "Spark",
                () -> longs(key -> Math.floorMod(Murmur3_x86_32.hashLong(key, 42), n)));
        add(
                Preset.SPARK_SQL,
                Keys.TEXT,
                "Spark",
                () -> texts(key -> {
                    UTF8String text = UTF8String.fromString(key);
                    return Math.floorMod(
                            Murmur3_x86_32.hashUnsafeBytes(
                                    text.getBaseObject(), text.getBaseOffset(), text.numBytes(), 42),
                            n);
                }));
        for (Preset version : List.of(Preset.HIVE_V1, Preset.HIVE_V2)) {
            add(version, Keys.LONGS, "Hive", () -> longs(hive(version, javaLongObjectInspector)::applyAsInt));
            add(version, Keys.TEXT, "Hive", () -> texts(hive(version, javaStringObjectInspector)::applyAsInt));
        }
        add(Preset.ICEBERG, Keys.LONGS, "Iceberg", () -> longs(key -> Placers.modulus(BucketUtil.hash(key), n)));
        add(Preset.ICEBERG, Keys.TEXT, "Iceberg", () -> texts(key -> Placers.modulus(BucketUtil.hash(key), n)));
        int max = 4 * Integer.highestOneBit(n);
        add(
                "Flink",
                () -> Preset.flink(max),
                Keys.LONGS,
                "Flink",
                () -> longs(key -> KeyGroupRangeAssignment.assignKeyToParallelOperator(key, max, n)));
        add(
                "Flink",
                () -> Preset.flink(max),
                Keys.TEXT,
                "Flink",
                () -> texts(key -> KeyGroupRangeAssignment.assignKeyToParallelOperator(key, max, n)));
        return rows;
    }

    private void add(Preset preset, Keys keys, String system, Supplier<Pass> original) {
        add(preset.name(), preset::partitioner, keys, system, original);
    }

    private void add(String name, Supplier<Partitioner> preset, Keys keys, String system, Supplier<Pass> original) {
        rows.add(keys.row("Presets", name + ", ")
                .ours(() -> keys.by(new Ours(preset.get())))
                .peer(system, original));
    }

    private ToIntFunction<Object> hive(Preset version, ObjectInspector type) {
        ObjectInspector[] types = {type};
        return version == Preset.HIVE_V1
                ? key -> ObjectInspectorUtils.getBucketNumberOld(new Object[] {key}, types, n)
                : key -> ObjectInspectorUtils.getBucketNumber(new Object[] {key}, types, n);
    }

    /** The systems hold their keys boxed already, so boxing is not timed. */
    private static Pass longs(ToIntFunction<Long> place) {
        Long[] keys = Arrays.stream(Inputs.longs(KEYS)).boxed().toArray(Long[]::new);
        return each(i -> place.applyAsInt(keys[i]));
    }

    private static Pass texts(ToIntFunction<String> place) {
        String[] keys = Inputs.texts(KEYS);
        return each(i -> place.applyAsInt(keys[i]));
    }
}
