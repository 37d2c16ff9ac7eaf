package dev.tailrace.cli.compares;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.api.InputLimits;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.client.files.SavedText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts JSON into the keys that it holds. Each keeps its spelling, since only the agent knows what its columns take. */
final class KeyText {
    private static final String REMEDY =
            "Write each as {\"id\": 7}, with every key column, and in single quotes for a shell.";

    private KeyText() {}

    /** The file {@code -} is standard input. */
    static List<String> read(Path file, InputStream standardInput) {
        boolean piped = file.toString().equals("-");
        String origin = piped ? "Standard input" : file.toString();
        try (InputStream in = piped ? standardInput : Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(InputLimits.FILE_BYTES + 1);
            if (bytes.length > InputLimits.FILE_BYTES) {
                throw ClientFault.FILE_UNUSABLE.exception(
                        origin + " is larger than " + Figures.bytes(InputLimits.FILE_BYTES) + ".",
                        "Repair the keys in parts, or resync the table.");
            }
            return split(SavedText.decode(bytes, origin), origin);
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(
                    origin + (e instanceof NoSuchFileException ? " does not exist." : " cannot be read."));
        }
    }

    /** Takes objects, and arrays of them, one after another. */
    static List<String> split(String text, String origin) {
        List<String> keys = new ArrayList<>();
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    int start = (int) parser.currentTokenLocation().getCharOffset();
                    parser.skipChildren();
                    keys.add(text.substring(
                            start, (int) parser.currentTokenLocation().getCharOffset() + 1));
                } else if (token.isScalarValue()) {
                    throw CompareFault.KEY_INVALID.exception(
                            origin + " has a value that is not an object" + at(parser.currentTokenLocation()), REMEDY);
                }
            }
        } catch (IOException e) {
            throw CompareFault.KEY_INVALID.exception(
                    origin + " is not JSON" + at(e instanceof JacksonException failure ? failure.getLocation() : null),
                    REMEDY);
        }
        return keys;
    }

    private static String at(@Nullable JsonLocation place) {
        return place == null ? "." : " at line " + place.getLineNr() + ", column " + place.getColumnNr() + ".";
    }
}
