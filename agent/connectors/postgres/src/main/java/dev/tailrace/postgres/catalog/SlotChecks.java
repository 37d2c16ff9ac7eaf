package dev.tailrace.postgres.catalog;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.hold.HoldName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a pipeline's slot would outlast a fail-over, and whether the slots of others have been forgotten. */
final class SlotChecks {
    private static final int FAILOVER_SLOTS_SINCE = 17;

    /** A physical walsender has no database. Backup tools are such too, and are known by their names. */
    private static final String STANDBYS = """
            SELECT r.application_name, s.slot_name, s.xmin IS NOT NULL OR s.catalog_xmin IS NOT NULL AS feedback
            FROM pg_stat_replication r JOIN pg_stat_activity a USING (pid) LEFT JOIN pg_replication_slots s ON s.active_pid = r.pid
            WHERE a.datid IS NULL AND r.application_name !~ '^(pg_basebackup|pg_receivewal|barman)' ORDER BY 2, 1
            """;

    private static final String SYNCHRONIZERS =
            "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE '%slotsync worker'";

    /** The slots that logical decoding waits for, and whether each has a standby on it. */
    private static final String AWAITED = """
            SELECT name, EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = name AND active)
            FROM regexp_split_to_table(lower(current_setting('synchronized_standby_slots')), '[\\s,"]+') AS name WHERE name <> ''
            """;

    /**
     * An agent keeps a session for each slot of its own, even while the pipeline is paused. A slot of another database counts
     * once it holds more log than the server would keep anyway.
     */
    private static final String UNUSED = """
            SELECT slot_name, database = current_database() AND NOT pg_is_in_recovery() AS here,
                   pg_size_pretty(greatest(0, CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END
                                              - restart_lsn)) AS held
            FROM pg_replication_slots s
            WHERE slot_name ~ '^tailrace_[0-9a-f]{16}_[0-9]+$' AND NOT starts_with(slot_name, ?) AND NOT active
              AND wal_status <> 'lost' AND (database = current_database() OR wal_status <> 'reserved')
              AND NOT (pg_is_in_recovery() AND coalesce(to_jsonb(s) ->> 'synced' = 'true', false))
              AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE starts_with(application_name, slot_name || ' '))
            ORDER BY slot_name
            """;

    private record Standby(String name, @Nullable String slot, boolean feedback) {}

    private record Unused(String name, boolean here, String held) {}

    private final CatalogView view;

    SlotChecks(CatalogView view) {
        this.view = view;
    }

    /** Those that have something to say. */
    List<Check> all(@Nullable String pipelineId) throws SQLException {
        return Stream.concat(failover().stream(), unused(pipelineId).stream()).toList();
    }

    private Optional<Check> failover() throws SQLException {
        String subject = "Fail-over";
        List<Standby> standbys =
                view.list(STANDBYS, row -> new Standby(row.getString(1), row.getString(2), row.getBoolean(3)));
        if (view.version() < FAILOVER_SLOTS_SINCE) {
            return standbys.stream()
                    .findAny()
                    .map(any -> Check.passed(
                            subject,
                            "Before PostgreSQL 17 a standby gets no slots, so a fail-over calls for a reload."));
        }
        Map<String, Boolean> awaited = new TreeMap<>();
        view.list(AWAITED, row -> Map.entry(row.getString(1), row.getBoolean(2)))
                .forEach(slot -> awaited.put(slot.getKey(), slot.getValue()));
        List<String> absent = awaited.keySet().stream()
                .filter(slot -> !requireNonNull(awaited.get(slot)))
                .toList();
        if (!absent.isEmpty() && !view.isStandby()) {
            return Optional.of(Check.warning(
                    subject,
                    ConnectionFault.FAILOVER_NOT_READY.fault(
                            "synchronized_standby_slots has " + Wording.named("slot", absent)
                                    + ", which no standby reads from. No change is captured until one does.",
                            "Start that standby, or take its slot out of synchronized_standby_slots.")));
        }
        if (standbys.isEmpty()) {
            return Optional.empty();
        }
        List<String> steps = standbySteps(standbys);
        List<String> slots =
                standbys.stream().map(Standby::slot).filter(Objects::nonNull).toList();
        boolean waits = awaited.keySet().containsAll(slots) && !awaited.isEmpty();
        if (steps.isEmpty() && waits) {
            return Optional.of(
                    Check.passed(subject, "The standbys copy a pipeline's slot, and no pipeline gets ahead of them."));
        }
        if (!waits) {
            steps.add(
                    "On the primary, list the standbys' slots in synchronized_standby_slots; capture then waits while one of them is down.");
        }
        Set<String> wanted = new TreeSet<>(awaited.keySet());
        wanted.addAll(slots);
        String[] statements = waits || slots.isEmpty()
                ? new String[0]
                : new String[] {
                    "ALTER SYSTEM SET synchronized_standby_slots = " + Sql.literal(String.join(", ", wanted)),
                    "SELECT pg_reload_conf()"
                };
        return Optional.of(Check.warning(
                subject,
                ConnectionFault.FAILOVER_NOT_READY.fault(
                        "The server has a standby whose promotion could cost a pipeline a reload.",
                        String.join(" ", steps)),
                statements));
    }

    private List<String> standbySteps(List<Standby> standbys) throws SQLException {
        List<String> steps = new ArrayList<>();
        for (Standby standby : standbys) {
            if (standby.slot() == null) {
                steps.add("Create a physical slot for standby " + standby.name()
                        + ", and set primary_slot_name and hot_standby_feedback = on there.");
            } else if (!standby.feedback()) {
                steps.add("On the standby that has slot " + standby.slot() + ", set hot_standby_feedback = on.");
            }
        }
        if (view.one(SYNCHRONIZERS, row -> row.getInt(1)) < standbys.size()) {
            steps.add(
                    "On each standby, set sync_replication_slots = on and wal_level = logical, and give primary_conninfo a dbname.");
        }
        return steps;
    }

    private Optional<Check> unused(@Nullable String pipelineId) throws SQLException {
        // No slot's name has a space in it.
        List<Unused> slots = view.list(
                UNUSED,
                row -> new Unused(row.getString(1), row.getBoolean(2), row.getString(3)),
                pipelineId == null ? " " : HoldName.prefix(pipelineId));
        if (slots.isEmpty()) {
            return Optional.empty();
        }
        List<String> statements = new ArrayList<>();
        for (Unused slot : slots) {
            statements.add("SELECT pg_drop_replication_slot(" + Sql.literal(slot.name()) + ")");
            if (slot.here()) {
                statements.add("DROP PUBLICATION IF EXISTS " + slot.name());
            }
        }
        List<String> described = slots.stream()
                .map(slot -> slot.name() + " (" + slot.held() + ")")
                .toList();
        return Optional.of(Check.warning(
                "Unused slots",
                ConnectionFault.UNUSED_SLOT.fault("The server keeps its log for " + Wording.named("slot", described)
                        + ", which no agent reads or watches."),
                statements.toArray(String[]::new)));
    }
}
