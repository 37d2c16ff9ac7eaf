package dev.tailrace.appliance.brokers;

import dev.tailrace.api.agents.AgentView.Standing;
import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A broker that has joined.
 *
 * @param report absent until its first
 * @param dialAddress absent unless a user has set one
 */
record StoredBroker(
        String name,
        Standing standing,
        String fingerprint,
        String certificate,
        Instant validUntil,
        String host,
        String version,
        @Nullable BrokerReport report,
        @Nullable String dialAddress,
        Instant lastSeenAt) {

    static List<StoredBroker> all(Sql sql) {
        return sql.list("SELECT * FROM brokers ORDER BY name", StoredBroker::read);
    }

    static Optional<StoredBroker> find(Sql sql, String name) {
        return sql.first("SELECT * FROM brokers WHERE name = ?", StoredBroker::read, name);
    }

    static Optional<StoredBroker> withFingerprint(Sql sql, String fingerprint) {
        return sql.first("SELECT * FROM brokers WHERE fingerprint = ?", StoredBroker::read, fingerprint);
    }

    List<String> addresses() {
        return report == null ? List.of() : report.addresses();
    }

    List<String> folders() {
        return report == null ? List.of() : report.folders();
    }

    List<String> allowFrom() {
        return report == null ? List.of() : report.allowFrom();
    }

    boolean allowsAny(List<String> addresses) {
        List<AddressRange> allowed = allowFrom().stream()
                .flatMap(range -> AddressRange.parse(range).stream())
                .toList();
        return addresses.stream()
                .flatMap(address -> AddressRange.literal(address).stream())
                .anyMatch(address -> allowed.stream().anyMatch(range -> range.contains(address)));
    }

    Fault refuses(String agent, List<String> addresses) {
        return BrokerFault.BROKER_REFUSED_ADDRESS.fault("The allow-list of broker " + name
                + " holds no address of agent " + agent + " (" + String.join(", ", addresses) + ").");
    }

    /** By the text alone, for a machine that may be of another kind than this one. The broker itself has the last word. */
    boolean seemsToServe(String folder) {
        return folders().stream().anyMatch(root -> comparable(folder).startsWith(comparable(root)));
    }

    /** Why agents are not sent to it. */
    Optional<Fault> whyBarred() {
        return switch (standing) {
            case APPROVED -> Optional.empty();
            case PENDING ->
                Optional.of(BrokerFault.BROKER_NOT_APPROVED.fault(
                        "Broker " + name + " waits for approval.",
                        "Approve it with tailrace broker approve " + name + "."));
            case REVOKED -> Optional.of(BrokerFault.BROKER_REVOKED.fault("Broker " + name + " was revoked."));
        };
    }

    private static String comparable(String folder) {
        String path =
                folder.startsWith("/") ? folder : folder.replace('\\', '/').toLowerCase(Locale.ROOT);
        return path.endsWith("/") ? path : path + "/";
    }

    private static StoredBroker read(Row row) {
        return new StoredBroker(
                row.text("name"),
                Standing.valueOf(row.text("standing")),
                row.text("fingerprint"),
                row.text("certificate"),
                row.get("valid_until", Instant.class),
                row.text("host"),
                row.text("version"),
                row.optionalJson("report_json", BrokerReport.class).orElse(null),
                row.optional("dial_address", String.class).orElse(null),
                row.get("last_seen_at", Instant.class));
    }
}
