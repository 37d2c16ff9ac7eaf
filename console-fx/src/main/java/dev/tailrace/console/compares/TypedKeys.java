package dev.tailrace.console.compares;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.api.Json;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keys as a user types them: JSON objects one after another, or in arrays. */
final class TypedKeys {
    private static final String REMEDY =
            "Write each as a JSON object that names every key column, such as {\"id\": 42}.";

    private TypedKeys() {}

    /**
     * The text of each object exactly as it was typed, since reading a number could round it.
     *
     * @throws FaultException naming the line, and nothing that is on it
     */
    static List<String> in(String typed) {
        List<String> keys = new ArrayList<>();
        try (JsonParser parser = Json.MAPPER.createParser(typed.toCharArray())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                JsonLocation start = parser.currentTokenLocation();
                if (token == JsonToken.START_OBJECT) {
                    parser.skipChildren();
                    keys.add(typed.substring(
                            (int) start.getCharOffset(),
                            (int) parser.currentTokenLocation().getCharOffset() + 1));
                } else if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    throw notAKey(start);
                }
            }
        } catch (IOException e) {
            throw notAKey(e instanceof JsonProcessingException json ? json.getLocation() : null);
        }
        if (keys.isEmpty()) {
            throw ClientFault.FORM_INCOMPLETE.exception("No key is given.", REMEDY);
        }
        return keys;
    }

    private static FaultException notAKey(@Nullable JsonLocation at) {
        return ClientFault.FORM_INCOMPLETE.exception(
                (at == null ? "This" : "Line " + at.getLineNr()) + " is not a key.", REMEDY);
    }
}
