package dev.tailrace.api.connections;

import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Secret;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a database.
 *
 * @param fields values by the key of the engine's {@link Field}
 * @param secret {@code env:NAME} or {@code file:NAME}, which the agent resolves on its own host
 * @param password stored encrypted and sent to agents alone. With neither it nor a secret, an update keeps the stored one,
 *     unless it changes a field that {@linkplain Field#bindsPassword binds it}
 */
public record ConnectionSpec(
        String name,
        String engine,
        Map<String, String> fields,
        @Nullable String secret,
        @Nullable Secret password) {}
