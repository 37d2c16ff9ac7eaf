package dev.tailrace.api.diagnostics;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.Fault;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;

/** All that is known of how a pipeline is set up and how it fares. It holds no row, password or key. */
public record Diagnostics(String pipeline, Instant at, List<Part> parts, List<Missing> missing) {
    /** One file's worth. Its name is a relative path. */
    public record Part(String name, String text) {
        public static Part json(String name, Object content) {
            try {
                return new Part(
                        name, Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(content) + "\n");
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** What could not be had, and why. */
    public record Missing(String name, Fault reason) {}
}
