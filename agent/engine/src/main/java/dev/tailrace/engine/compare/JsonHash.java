package dev.tailrace.engine.compare;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tailrace.spi.values.JsonValues;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hashes what JSON says, whatever its white space, its escapes, the order of its members and the spelling of its numbers. Of
 * members with one name the last counts, as in every engine that keeps only one.
 */
record JsonHash(Hasher64 hasher) {
    /** Text that is not JSON is hashed as it stands. */
    long of(byte[] value, int offset, int length) {
        try (JsonParser json = JsonValues.READER.createParser(value, offset, length)) {
            // The outermost holds the document, and whatever follows it.
            Deque<Container> open = new ArrayDeque<>(List.of(new Container()));
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token.isStructStart()) {
                    open.push(new Container());
                } else if (token != JsonToken.FIELD_NAME) {
                    long hash = token.isStructEnd() ? open.pop().hash(token) : scalar(token, json);
                    open.getFirst().add(json.getParsingContext().inObject() ? json.currentName() : null, hash);
                }
            }
            return open.getFirst().elements;
        } catch (IOException | NumberFormatException | ArithmeticException e) {
            return hasher.hashBytesToLong(value, offset, length);
        }
    }

    private long scalar(JsonToken token, JsonParser json) throws IOException {
        if (token.isNumeric()) {
            return tagged(
                    JsonToken.VALUE_NUMBER_FLOAT,
                    hasher.hashCharsToLong(
                            json.getDecimalValue().stripTrailingZeros().toString()));
        }
        return tagged(token, hasher.hashCharsToLong(json.getText()));
    }

    private long tagged(JsonToken kind, long hash) {
        return hasher.hashLongLongToLong(kind.id(), hash);
    }

    /** An array or an object that has not ended. */
    private final class Container {
        private final Map<String, Long> members = new HashMap<>();
        private long elements;

        void add(@Nullable String name, long hash) {
            if (name == null) {
                elements = hasher.hashLongLongToLong(elements, hash);
            } else {
                members.put(name, hasher.hashLongLongToLong(hasher.hashCharsToLong(name), hash));
            }
        }

        long hash(JsonToken end) {
            return tagged(
                    end,
                    end == JsonToken.END_ARRAY
                            ? elements
                            : members.values().stream()
                                    .mapToLong(Long::longValue)
                                    .sum());
        }
    }
}
