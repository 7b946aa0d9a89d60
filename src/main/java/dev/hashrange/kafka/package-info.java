/**
 * Partitioners for Kafka: {@link dev.hashrange.kafka.KafkaPartitioner} for producers, and
 * {@link dev.hashrange.kafka.KafkaStreamsPartitioner} for Kafka Streams. They need Kafka 3.9 or later, which the
 * application supplies. No other package refers to Kafka's classes.
 */
@NullMarked
package dev.hashrange.kafka;

import org.jspecify.annotations.NullMarked;
