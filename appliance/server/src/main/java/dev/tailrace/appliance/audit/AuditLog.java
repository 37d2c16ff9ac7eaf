package dev.tailrace.appliance.audit;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.audit.AuditPage;
import dev.tailrace.api.audit.AuditQuery;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.http.Witness;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * Who did what. A request that may change something is recorded before it is served and again with its outcome, so nothing is done
 * unrecorded, whenever the appliance stops.
 */
public final class AuditLog implements Witness {
    /** Whoever runs a command on the appliance's own machine. */
    public static final Caller HOST = new Caller("the host", "");

    /** For what nobody asked for, such as a takeover. */
    public static final Caller APPLIANCE = new Caller("the appliance", "");

    private static final Duration KEPT = Duration.ofDays(400);
    private static final int USUAL_PAGE = 100;

    /** They only read, though they have a body, and clients repeat them. */
    private static final Set<Route<?, ?>> UNRECORDED =
            Set.of(Routes.AWAIT_CATCH_UP, BrokerRoutes.LOOK_UP, UserRoutes.SEARCH_AUDIT);

    private final Store store;
    private final InstantSource clock;

    /** Each user's refusals on each route in the present minute, of which only the first is recorded. */
    private final Set<String> refusals = new HashSet<>();

    private long refusalsMinute;

    public AuditLog(Store store, InstantSource clock) {
        this.store = store;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bind(UserRoutes.SEARCH_AUDIT, call -> search(call.body()));
    }

    @Override
    public Ending began(Route<?, ?> route, Call<?> call) {
        if (route.access().role().isEmpty() || route.method() == Route.Method.GET || UNRECORDED.contains(route)) {
            return Ending.NONE;
        }
        long id = store.write(
                sql -> add(sql, call.caller(), call.address(), Deed.of(route, call, null), AuditEntry.UNFINISHED));
        return (result, failure) -> store.change(sql -> sql.update(
                "UPDATE audit_log SET detail = ?, outcome = ? WHERE id = ?",
                detail(Deed.of(route, call, result)),
                failure == null
                        ? AuditEntry.DONE
                        : Jobs.faultOf(failure).map(Fault::code).orElse(ApplianceFault.APPLIANCE_ERROR.name()),
                id));
    }

    @Override
    public void refused(Route<?, ?> route, Call<Empty> call, Fault fault) {
        if (isFirstRefusal(call.caller().name() + " " + route.id())) {
            store.change(sql -> add(sql, call.caller(), call.address(), Deed.of(route, call, null), fault.code()));
        }
    }

    /** Returns the entry's id. */
    public long add(Sql sql, Caller caller, String address, Deed deed, String outcome) {
        return add(sql, clock.instant(), caller, address, deed, outcome);
    }

    public long add(Sql sql, Instant at, Caller caller, String address, Deed deed, String outcome) {
        long id = sql.next("audit_ids");
        sql.update(
                "INSERT INTO audit_log (id, done_at, doer, token, address, action, subject, detail, outcome) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                id,
                at,
                caller.name(),
                caller.apiToken(),
                address,
                deed.action(),
                Names.printable(deed.subject(), 320),
                detail(deed),
                outcome);
        return id;
    }

    public void prune() {
        store.change(sql -> sql.update(
                "DELETE FROM audit_log WHERE done_at < ?", clock.instant().minus(KEPT)));
    }

    private synchronized boolean isFirstRefusal(String key) {
        long minute = clock.instant().getEpochSecond() / 60;
        if (minute != refusalsMinute) {
            refusals.clear();
            refusalsMinute = minute;
        }
        return refusals.add(key);
    }

    private AuditPage search(AuditQuery query) {
        int limit = Objects.requireNonNullElse(query.limit(), USUAL_PAGE);
        if (limit < 1 || limit > AuditQuery.MOST) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "A page cannot have " + limit + " entries.", "Ask for 1 to " + AuditQuery.MOST + ".");
        }
        List<AuditEntry> found = store.read(sql -> sql.list(
                """
                SELECT * FROM audit_log WHERE id < ? AND done_at >= ?
                AND LOCATE(?, LOWER(CONCAT_WS(' ', doer, token, address, action, subject, detail, outcome))) > 0
                ORDER BY id DESC LIMIT ?""",
                AuditLog::read,
                Objects.requireNonNullElse(query.before(), Long.MAX_VALUE),
                Objects.requireNonNullElse(query.since(), Instant.EPOCH),
                Objects.requireNonNullElse(query.text(), "").strip().toLowerCase(Locale.ROOT),
                limit + 1));
        return new AuditPage(found.stream().limit(limit).toList(), found.size() > limit);
    }

    private static String detail(Deed deed) {
        return Names.printable(deed.detail(), 16_000);
    }

    private static AuditEntry read(Row row) {
        return new AuditEntry(
                row.number("id"),
                row.get("done_at", Instant.class),
                row.text("doer"),
                row.optional("token", String.class).orElse(null),
                row.text("address"),
                row.text("action"),
                row.text("subject"),
                row.text("detail"),
                row.text("outcome"));
    }
}
