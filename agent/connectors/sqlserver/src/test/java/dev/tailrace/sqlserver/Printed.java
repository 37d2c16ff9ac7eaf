package dev.tailrace.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.inspect.Inspection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code inspect} makes of some files, up to its fault if it has one. */
record Printed(
        List<JsonNode> lines,
        List<String> remarks,
        @Nullable Fault fault) {
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    static Printed of(List<Path> files, int maxBytes) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<String> remarks = new ArrayList<>();
        Fault fault = null;
        try {
            try {
                Inspection.of("sqlserver").print(files, maxBytes, new PrintStream(out, false, UTF_8), remarks::add);
            } catch (FaultException e) {
                fault = e.fault();
            }
            return new Printed(
                    JSON.readerFor(JsonNode.class)
                            .<JsonNode>readValues(out.toByteArray())
                            .readAll(),
                    remarks,
                    fault);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Printed of(Path folder, byte[]... contents) {
        return of(write(folder, contents), 64 << 20);
    }

    static List<Path> write(Path folder, byte[]... contents) {
        try {
            List<Path> files = new ArrayList<>();
            for (byte[] content : contents) {
                files.add(Files.write(folder.resolve("file" + (files.size() + 1)), content));
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As in {@code update [1, 5, bolt] [1, 4, bolt]}. */
    static String brief(JsonNode line) {
        return Stream.of(line.get("before"), line.get("after"))
                .filter(JsonNode::isObject)
                .map(row -> " "
                        + row.properties().stream()
                                .map(value -> value.getValue().asText())
                                .toList())
                .collect(joining("", line.get("op").asText(), ""));
    }

    List<String> changes() {
        return lines.stream().map(Printed::brief).toList();
    }

    List<JsonNode> of(String table, String operation) {
        return lines.stream()
                .filter(line -> line.get("table").asText().equals(table)
                        && line.get("op").asText().equals(operation))
                .toList();
    }

    String code() {
        return fault == null ? "" : fault.code();
    }
}
