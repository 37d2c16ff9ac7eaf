package dev.tailrace.appliance.alerts;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.Alert.State;
import dev.tailrace.api.alerts.AlertList;
import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.appliance.agents.Fleet;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Raises an alert for each condition that lasts, and resolves it when that has gone for good. */
public final class Alerts {
    public static final Duration INTERVAL = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);

    /** How long a condition must be absent, so that one which comes and goes makes one alert. */
    private static final Duration CALM = Duration.ofSeconds(30);

    private static final Duration HUSH = Duration.ofMinutes(10);
    private static final Duration KEPT = Duration.ofDays(90);
    private static final int RESOLVED_LISTED = 200;

    private final Store store;
    private final Function<Sql, Fleet> fleet;
    private final Function<Sql, Map<String, Instant>> certificates;
    private final Deliveries deliveries;
    private final InstantSource clock;
    private final Instant startedAt;

    // Guarded by this.
    private final Map<Condition.Key, Instant> presentSince = new HashMap<>();
    private final Map<Condition.Key, Instant> absentSince = new HashMap<>();
    private final Map<Condition.Key, Instant> hushedUntil = new HashMap<>();

    /** {@code certificates} gives when each that is no member's ends, by its subject. */
    public Alerts(
            Store store,
            Function<Sql, Fleet> fleet,
            Function<Sql, Map<String, Instant>> certificates,
            Deliveries deliveries,
            InstantSource clock) {
        this.store = store;
        this.fleet = fleet;
        this.certificates = certificates;
        this.deliveries = deliveries;
        this.clock = clock;
        startedAt = clock.instant();
    }

    public void bind(Router router) {
        router.bind(AlertRoutes.LIST, call -> new AlertList(store.read(Alerts::listed)));
        router.bind(
                AlertRoutes.ACKNOWLEDGE,
                call -> acknowledge(call.name(), call.caller().name()));
        router.bind(
                AlertRoutes.RESOLVE, call -> resolve(call.name(), call.caller().name()));
    }

    public static List<Alert> open(Sql sql) {
        return sql.list("SELECT alert_json FROM alerts WHERE resolved_at IS NULL ORDER BY id DESC", Alerts::read);
    }

    public static List<Alert> listed(Sql sql) {
        List<Alert> alerts = new ArrayList<>(open(sql));
        alerts.sort(Comparator.comparing(Alert::state).thenComparing(Alert::severity, Comparator.reverseOrder()));
        alerts.addAll(sql.list(
                "SELECT alert_json FROM alerts WHERE resolved_at IS NOT NULL ORDER BY resolved_at DESC, id DESC LIMIT ?",
                Alerts::read,
                RESOLVED_LISTED));
        return alerts;
    }

    /** Takes one look at everything. */
    public synchronized void review() {
        Instant now = now();
        Conditions conditions =
                store.read(sql -> new Conditions(fleet.apply(sql), certificates.apply(sql), now, startedAt));
        Map<Condition.Key, Condition> unanswered = new LinkedHashMap<>(conditions.found());
        presentSince.keySet().retainAll(unanswered.keySet());
        hushedUntil.values().removeIf(until -> !now.isBefore(until));
        unanswered.keySet().forEach(key -> presentSince.putIfAbsent(key, now));

        List<Consumer<Sql>> changes = new ArrayList<>();
        for (Alert alert : store.read(Alerts::open)) {
            Condition.Key key = Condition.Key.of(alert);
            Condition condition = unanswered.remove(key);
            if (condition != null || !conditions.canTell(key)) {
                absentSince.remove(key);
            } else if (!now.isBefore(
                    absentSince.computeIfAbsent(key, any -> now).plus(CALM))) {
                absentSince.remove(key);
                changes.add(sql -> announce(sql, resolved(alert, null)));
            }
            if (condition != null && isGraveNews(condition, alert)) {
                changes.add(sql -> announce(sql, raised(alert.id(), condition, alert.raisedAt())));
            } else if (condition != null
                    && !condition.fault().code().equals(alert.fault().code())) {
                changes.add(sql -> save(sql, reworded(alert, condition.fault())));
            }
        }
        unanswered.forEach((key, condition) -> {
            if (!hushedUntil.containsKey(key)
                    && !now.isBefore(requireNonNull(presentSince.get(key)).plus(condition.patience()))) {
                changes.add(sql -> announce(sql, raised(sql.next("alert_ids"), condition, now)));
            }
        });
        if (!changes.isEmpty()) {
            store.change(sql -> changes.forEach(change -> change.accept(sql)));
        }
    }

    public void prune() {
        store.change(sql -> sql.update("DELETE FROM alerts WHERE resolved_at < ?", now().minus(KEPT)));
    }

    synchronized Alert acknowledge(String id, String user) {
        return store.write(sql -> {
            Alert alert = require(sql, id);
            return alert.state() != State.RAISED
                    ? alert
                    : announce(
                            sql,
                            new Alert(
                                    alert.id(),
                                    alert.kind(),
                                    alert.subject(),
                                    alert.severity(),
                                    State.ACKNOWLEDGED,
                                    alert.fault(),
                                    alert.raisedAt(),
                                    now(),
                                    user,
                                    null,
                                    null));
        });
    }

    synchronized Alert resolve(String id, String user) {
        return store.write(sql -> {
            Alert alert = require(sql, id);
            if (alert.state() == State.RESOLVED) {
                return alert;
            }
            absentSince.remove(Condition.Key.of(alert));
            hushedUntil.put(Condition.Key.of(alert), now().plus(HUSH));
            return announce(sql, resolved(alert, user));
        });
    }

    /** Whoever acknowledged the alert has not seen this. */
    private static boolean isGraveNews(Condition condition, Alert alert) {
        return condition.severity() == Alert.Severity.CRITICAL
                && (alert.severity() != Alert.Severity.CRITICAL
                        || !condition.fault().code().equals(alert.fault().code()));
    }

    private static Alert raised(long id, Condition condition, Instant at) {
        return new Alert(
                id,
                condition.key().kind(),
                condition.key().subject(),
                condition.severity(),
                State.RAISED,
                condition.fault(),
                at,
                null,
                null,
                null,
                null);
    }

    private static Alert reworded(Alert alert, Fault fault) {
        return new Alert(
                alert.id(),
                alert.kind(),
                alert.subject(),
                alert.severity(),
                alert.state(),
                fault,
                alert.raisedAt(),
                alert.acknowledgedAt(),
                alert.acknowledgedBy(),
                null,
                null);
    }

    private Alert resolved(Alert alert, @Nullable String user) {
        return new Alert(
                alert.id(),
                alert.kind(),
                alert.subject(),
                alert.severity(),
                State.RESOLVED,
                alert.fault(),
                alert.raisedAt(),
                alert.acknowledgedAt(),
                alert.acknowledgedBy(),
                now(),
                user);
    }

    private Alert announce(Sql sql, Alert alert) {
        save(sql, alert);
        AlertNotice notice = Notices.of(alert);
        deliveries.enqueue(sql, alert.severity(), notice);
        LOG.info("Alert {}. {}", alert.id(), notice.text());
        return alert;
    }

    private static void save(Sql sql, Alert alert) {
        sql.update(
                "MERGE INTO alerts (id, resolved_at, alert_json) KEY (id) VALUES (?, ?, ?)",
                alert.id(),
                alert.resolvedAt(),
                Sql.json(alert));
    }

    private static Alert require(Sql sql, String id) {
        return sql.first(
                        "SELECT alert_json FROM alerts WHERE id = ?",
                        Alerts::read,
                        id.matches("[0-9]{1,18}") ? Long.parseLong(id) : -1)
                .orElseThrow(() -> Names.notFound("alert", id));
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    private static Alert read(Row row) {
        return row.json("alert_json", Alert.class);
    }
}
