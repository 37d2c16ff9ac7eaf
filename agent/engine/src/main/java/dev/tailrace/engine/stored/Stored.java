package dev.tailrace.engine.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.PipelineFault;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Records as JSON behind a format version: {@code 1{...}}. The names of their components are part of the format. */
public final class Stored {
    private static final String VERSION = "1";

    private Stored() {}

    public static String write(Record value) {
        try {
            return VERSION + Json.MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("Cannot write a " + value.getClass(), e);
        }
    }

    /**
     * Reads what {@link #write} wrote.
     *
     * @throws IllegalArgumentException when the text is damaged
     */
    public static <T extends Record> T read(String text, Class<T> type) {
        String version = text.substring(0, Math.max(0, text.indexOf('{')));
        if (!version.matches("[1-9][0-9]*")) {
            throw new IllegalArgumentException("A stored " + type.getSimpleName() + " has no version");
        }
        if (!version.equals(VERSION)) {
            throw PipelineFault.FORMAT_TOO_NEW.exception(
                    "The pipeline's records have format " + version + ", and this agent reads format " + VERSION + ".");
        }
        return Json.read(text.substring(version.length()).getBytes(UTF_8), type)
                .orElseThrow(() -> new IllegalArgumentException("A stored " + type.getSimpleName() + " is damaged"));
    }

    /** What {@link #save} wrote, or null when the file is missing or damaged. */
    public static <T extends Record> @Nullable T load(Disk disk, Path file, Class<T> type) {
        try {
            String text = disk.text(file);
            return text == null ? null : read(text, type);
        } catch (IOException e) {
            throw Disk.failed(file, e);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Leaves the old content or the new, whenever the machine stops. */
    public static void save(Disk disk, Path file, Record content) {
        try {
            disk.replace(file, write(content));
        } catch (IOException e) {
            throw Disk.failed(file, e);
        }
    }
}
