package dev.tailrace.appliance.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.Json;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.appliance.connections.PasswordKey;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored channels. */
public final class Channels {
    private static final int MOST = 50;

    private final PasswordKey key;

    /** One whose settings cannot be read has no spec. */
    record Channel(
            String name,
            @Nullable ChannelSpec spec,
            @Nullable Instant deliveredAt) {
        Alert.Severity severity() {
            return spec == null || spec.severity() == null ? Alert.Severity.WARNING : spec.severity();
        }

        Courier courier() {
            if (spec == null) {
                throw OperationsFault.CHANNEL_INVALID.exception(
                        "The settings of channel " + name + " are damaged.", "Save it again.");
            }
            return Courier.of(spec);
        }
    }

    public Channels(PasswordKey key) {
        this.key = key;
    }

    List<Channel> all(Sql sql) {
        return sql.list("SELECT * FROM channels ORDER BY name", this::read);
    }

    Optional<Channel> find(Sql sql, String name) {
        return sql.first("SELECT * FROM channels WHERE name = ?", this::read, name);
    }

    Channel require(Sql sql, String name) {
        return find(sql, name).orElseThrow(() -> Names.notFound("channel", name));
    }

    void save(Sql sql, String name, ChannelSpec spec) {
        if (!Names.isValid(name)) {
            throw OperationsFault.CHANNEL_INVALID.exception(
                    Names.quote(name) + " cannot be a channel's name.", Names.RULE);
        }
        Courier.of(spec);
        sql.update(
                "MERGE INTO channels (name, sealed_spec) KEY (name) VALUES (?, ?)",
                name,
                key.seal(owner(name), new Secret(Sql.json(spec))));
        if (all(sql).size() > MOST) {
            throw RequestFault.TOO_MANY_ENTRIES.exception(
                    "There are " + MOST + " channels already.", "Remove one first.");
        }
    }

    private Channel read(Row row) {
        String name = row.text("name");
        return new Channel(
                name,
                key.unseal(owner(name), row.get("sealed_spec", byte[].class))
                        .flatMap(json -> Json.read(json.reveal().getBytes(UTF_8), ChannelSpec.class))
                        .orElse(null),
                row.optional("delivered_at", Instant.class).orElse(null));
    }

    /** No connection's name has a colon. */
    private static String owner(String name) {
        return "channel:" + name;
    }
}
