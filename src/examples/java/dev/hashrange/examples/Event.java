package dev.hashrange.examples;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A record of the examples. Its id is unique, so that a lost or doubled one can be named. */
record Event(int id, @Nullable String key) {
    /** Makes the events with ids from {@code first} up to {@code end}, for a thousand users in turn. */
    static List<Event> ofUsers(int first, int end) {
        return IntStream.range(first, end)
                .mapToObj(id -> new Event(id, "user-" + id % 1000))
                .toList();
    }

    static Event parse(String line) {
        String[] fields = line.split(",", 2);
        return new Event(Integer.parseInt(fields[0]), fields.length == 2 ? fields[1] : null);
    }

    String toLine() {
        return key == null ? Integer.toString(id) : id + "," + key;
    }
}
