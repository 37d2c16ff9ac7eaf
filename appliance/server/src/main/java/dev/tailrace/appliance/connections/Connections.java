package dev.tailrace.appliance.connections;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.connections.ConnectionView;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stored connections. Only {@link #withPassword} ever yields a password. */
public final class Connections {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);

    private final PasswordKey key;

    /** A pipeline's use of a connection, and the agent that reaches it for that. */
    public record Use(String pipeline, String agent, Role role) {}

    private record Fields(Map<String, String> values) {}

    public Connections(PasswordKey key) {
        this.key = key;
    }

    public List<ConnectionView> views(Sql sql) {
        Map<String, List<String>> users = sql.grouped("""
                SELECT c.connection, p.name FROM pipeline_connections c JOIN pipelines p ON p.id = c.pipeline_id
                ORDER BY p.name""", "connection", "name");
        return sql.list("SELECT * FROM connections ORDER BY name", row -> {
            ConnectionSpec spec = read(row, null);
            List<String> usedBy = users.getOrDefault(spec.name(), List.of());
            boolean passwordStored =
                    row.optional("sealed_password", byte[].class).isPresent();
            return new ConnectionView(spec.name(), spec.engine(), spec.fields(), spec.secret(), passwordStored, usedBy);
        });
    }

    public Optional<ConnectionSpec> withoutPassword(Sql sql, String name) {
        return sql.first("SELECT * FROM connections WHERE name = ?", row -> read(row, null), name);
    }

    public Optional<ConnectionSpec> withPassword(Sql sql, String name) {
        return sql.first(
                "SELECT * FROM connections WHERE name = ?",
                row -> read(
                        row,
                        row.optional("sealed_password", byte[].class)
                                .flatMap(bytes -> unseal(name, bytes))
                                .orElse(null)),
                name);
    }

    public List<Use> uses(Sql sql, String name) {
        return sql.list(
                """
                SELECT p.name, c.role, CASE WHEN c.role = ? THEN COALESCE(p.capture_agent, p.agent) ELSE p.agent END AS agent
                FROM pipeline_connections c JOIN pipelines p ON p.id = c.pipeline_id
                WHERE c.connection = ? ORDER BY p.name""",
                row -> new Use(row.text("name"), row.text("agent"), Role.valueOf(row.text("role"))),
                Role.SOURCE,
                name);
    }

    /** How the first of an agent's pipelines that reads a connection does so. */
    public Optional<PipelineSpec.SourceSpec> sourceSettings(Sql sql, String name, String agent) {
        return sql.first("""
                SELECT p.spec_json FROM pipeline_connections c JOIN pipelines p ON p.id = c.pipeline_id
                WHERE c.connection = ? AND c.role = ? AND COALESCE(p.capture_agent, p.agent) = ?
                ORDER BY p.name""", row -> row.json("spec_json", PipelineSpec.class).source(), name, Role.SOURCE, agent);
    }

    /** When the last of each connection's CA certificates ends, by a subject such as "connection shop". */
    public Map<String, Instant> expiries(Sql sql) {
        Map<String, Instant> ends = new TreeMap<>();
        for (ConnectionSpec spec : sql.list(
                "SELECT * FROM connections WHERE fields_json LIKE '%BEGIN CERTIFICATE%'", row -> read(row, null))) {
            spec.fields().values().stream()
                    .flatMap(value -> lastEnd(value).stream())
                    .findFirst()
                    .ifPresent(end -> ends.put("connection " + spec.name(), end));
        }
        return ends;
    }

    private static Optional<Instant> lastEnd(String value) {
        try {
            return Certificates.parseAll(value).stream()
                    .map(each -> each.getNotAfter().toInstant())
                    .max(Comparator.naturalOrder());
        } catch (CertificateException otherKindOfField) {
            return Optional.empty();
        }
    }

    public void save(Sql sql, ConnectionSpec spec) {
        Secret password = spec.password();
        sql.update(
                "MERGE INTO connections (name, engine, fields_json, secret, sealed_password) KEY (name) VALUES (?, ?, ?, ?, ?)",
                spec.name(),
                spec.engine(),
                Sql.json(new Fields(spec.fields())),
                spec.secret(),
                password == null ? null : key.seal(spec.name(), password));
    }

    /** Refuses a key that is not the one under which the passwords were stored. */
    public void requireRightKey(Sql sql) {
        List<Boolean> opened = sql.list(
                "SELECT name, sealed_password FROM connections WHERE sealed_password IS NOT NULL",
                row -> key.unseal(row.text("name"), row.get("sealed_password", byte[].class))
                        .isPresent());
        if (!opened.isEmpty() && !opened.contains(true)) {
            throw ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                    "passwords.key is not the key of the stored passwords.",
                    "Put back the one that belongs to this data folder.");
        }
    }

    /** One damaged password must not cut an agent off from its other pipelines, nor stop the user from replacing it. */
    private Optional<Secret> unseal(String name, byte[] sealed) {
        Optional<Secret> password = key.unseal(name, sealed);
        if (password.isEmpty()) {
            LOG.error(
                    "The stored password of connection {} is damaged. Apply the connection again, with its password.",
                    name);
        }
        return password;
    }

    private static ConnectionSpec read(Row row, @Nullable Secret password) {
        return new ConnectionSpec(
                row.text("name"),
                row.text("engine"),
                row.json("fields_json", Fields.class).values(),
                row.optional("secret", String.class).orElse(null),
                password);
    }
}
