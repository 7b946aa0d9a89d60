package dev.hashrange;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** Reads files of known answers, whose rows start with a key's type and the key. */
public final class VectorFile {
    private VectorFile() {}

    public static List<String[]> rows(String path) throws IOException {
        return Files.readAllLines(Path.of(path)).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\t", -1))
                .toList();
    }

    public static int place(Partitioner partitioner, String[] row, int partitions) {
        return switch (row[0]) {
            case "bytes" -> partitioner.partition(bytes(row[1]), partitions);
            case "string" -> partitioner.partition(new String(bytes(row[1]), UTF_8), partitions);
            case "int" -> partitioner.partition(Integer.parseInt(row[1]), partitions);
            case "long" -> partitioner.partition(Long.parseLong(row[1]), partitions);
            case "uuid" -> partitioner.partition(UUID.fromString(row[1]), partitions);
            default -> throw new AssertionError(row[0]);
        };
    }

    private static byte[] bytes(String hex) {
        return hex.equals("-") ? new byte[0] : HexFormat.of().parseHex(hex);
    }
}
