package dev.tailrace.appliance.agents;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An agent that has joined.
 *
 * @param lastSeenAt as last saved; {@link Agents} knows of later calls
 */
record StoredAgent(
        String name,
        AgentView.Standing standing,
        String fingerprint,
        String certificate,
        Instant validUntil,
        String host,
        String version,
        Instant lastSeenAt,
        @Nullable String relayAddress) {
    private static final String SELECT =
            "SELECT name, standing, fingerprint, certificate, valid_until, host, version, last_seen_at, relay_address FROM agents ";

    static List<StoredAgent> all(Sql sql) {
        return sql.list(SELECT + "ORDER BY name", StoredAgent::read);
    }

    static Optional<StoredAgent> find(Sql sql, String name) {
        return sql.first(SELECT + "WHERE name = ?", StoredAgent::read, name);
    }

    static Optional<StoredAgent> withFingerprint(Sql sql, String fingerprint) {
        return sql.first(SELECT + "WHERE fingerprint = ?", StoredAgent::read, fingerprint);
    }

    /** A host or a version as an agent gave it, fit to be listed. */
    static String label(String text) {
        return Names.printable(text, 255);
    }

    private static StoredAgent read(Row row) {
        return new StoredAgent(
                row.text("name"),
                AgentView.Standing.valueOf(row.text("standing")),
                row.text("fingerprint"),
                row.text("certificate"),
                row.get("valid_until", Instant.class),
                row.text("host"),
                row.text("version"),
                row.get("last_seen_at", Instant.class),
                row.optional("relay_address", String.class).orElse(null));
    }
}
