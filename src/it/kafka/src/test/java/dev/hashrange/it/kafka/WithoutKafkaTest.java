package dev.hashrange.it.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hashrange.compat.Preset;
import dev.hashrange.kafka.KafkaPartitioner;
import dev.hashrange.layout.Layout;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.streams.KafkaStreams;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

/** The jar needs only as much of Kafka as the application uses. */
class WithoutKafkaTest {
    @Test
    void theCoreNeedsNoKafkaClass() throws Exception {
        try (URLClassLoader loader = onlyJarsOf(Preset.class)) {
            Class<?> presets = loader.loadClass(Preset.class.getName());
            Object layout = presets.getMethod("layout", int.class)
                    .invoke(presets.getField("KAFKA_JAVA").get(null), 12);

            assertThat(loader.loadClass(Layout.class.getName())
                            .getMethod("partition", CharSequence.class)
                            .invoke(layout, ""))
                    .isEqualTo(9);
            assertMissing(loader, Producer.class);
        }
    }

    @Test
    void theProducerPartitionerNeedsNoStreamsClass() throws Exception {
        try (URLClassLoader loader = onlyJarsOf(Preset.class, Producer.class, Logger.class)) {
            Class<?> type = loader.loadClass(KafkaPartitioner.class.getName());
            Thread thread = Thread.currentThread();
            ClassLoader original = thread.getContextClassLoader();
            thread.setContextClassLoader(loader); // Kafka loads its default plug-ins through this one.
            try {
                Object partitioner = type.getConstructor().newInstance();

                assertThatThrownBy(() -> type.getMethod("configure", Map.class)
                                .invoke(partitioner, Map.of("hashrange.keyless", "never")))
                        .rootCause()
                        .hasMessageContaining("sticky, round-robin");
            } finally {
                thread.setContextClassLoader(original);
            }
            assertMissing(loader, KafkaStreams.class);
        }
    }

    private static void assertMissing(ClassLoader loader, Class<?> type) {
        assertThatThrownBy(() -> loader.loadClass(type.getName())).isInstanceOf(ClassNotFoundException.class);
    }

    private static URLClassLoader onlyJarsOf(Class<?>... types) {
        URL[] jars = Arrays.stream(types)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        return new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
    }
}
