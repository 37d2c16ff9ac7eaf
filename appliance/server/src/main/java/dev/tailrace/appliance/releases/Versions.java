package dev.tailrace.appliance.releases;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.api.releases.Release;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.api.releases.VersionWindow;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.List;
import java.util.Optional;

/** The releases of agents and brokers that this appliance takes. One that has joined is not shut out when it leaves the window. */
public final class Versions {
    /** What a program calls itself when it runs from classes that were never packaged. */
    public static final String DEVELOPMENT = "development";

    private static final int LINES_BACK = 2;
    private static final int MOST_BLOCKED = 100;

    private final Store store;
    private final String own;
    private volatile VersionPolicy policy;

    public Versions(Store store, String own) {
        this.store = store;
        this.own = own;
        policy = store.read(sql -> sql.first(
                        "SELECT policy_json FROM version_policy", row -> row.json("policy_json", VersionPolicy.class)))
                .orElse(new VersionPolicy(null, List.of()));
    }

    public void bind(Router router) {
        router.bind(UpkeepRoutes.VERSION_WINDOW, call -> window());
        router.bind(UpkeepRoutes.SET_VERSION_POLICY, call -> set(call.body()));
    }

    public VersionState stateOf(String version) {
        Optional<Release> theirs = Release.parse(version);
        if (theirs.isEmpty()) {
            return version.equals(DEVELOPMENT) ? VersionState.CURRENT : VersionState.TOO_OLD;
        }
        Release release = theirs.get();
        if (policy.blocked().contains(release.toString())) {
            return VersionState.BLOCKED;
        }
        if (release.compareTo(oldest()) < 0) {
            return VersionState.TOO_OLD;
        }
        int order = Release.parse(own)
                .map(ours -> release.line().compareTo(ours.line()))
                .orElse(0);
        return order == 0 ? VersionState.CURRENT : order < 0 ? VersionState.AGEING : VersionState.AHEAD;
    }

    public void requireMayJoin(String kind, String version) {
        String which = "This " + kind + " is of release " + Names.quote(version);
        String install = "Install release " + own + " of the " + kind + ".";
        switch (stateOf(version)) {
            case CURRENT, AGEING -> {}
            case TOO_OLD ->
                throw OperationsFault.VERSION_REFUSED.exception(
                        which + ", and the oldest that may join is " + oldest() + ".", install);
            case BLOCKED ->
                throw OperationsFault.VERSION_REFUSED.exception(
                        which + ", which an admin has blocked.", "Install another release.");
            case AHEAD ->
                throw OperationsFault.VERSION_REFUSED.exception(
                        which + ", ahead of the appliance's " + own + ".", "Upgrade the appliance first.");
        }
    }

    private synchronized VersionWindow set(VersionPolicy given) {
        Release oldest = given.oldest() == null ? null : parse(given.oldest());
        if (oldest != null
                && Release.parse(own).filter(ours -> oldest.compareTo(ours) > 0).isPresent()) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "The oldest release cannot be " + oldest + ", which is later than the appliance's own.",
                    "Give " + own + " or an earlier one.");
        }
        if (given.blocked().size() > MOST_BLOCKED) {
            throw RequestFault.TOO_MANY_ENTRIES.exception(
                    "At most " + MOST_BLOCKED + " releases can be blocked.", "Raise the oldest release instead.");
        }
        var next = new VersionPolicy(
                oldest == null ? null : oldest.toString(),
                given.blocked().stream()
                        .map(Versions::parse)
                        .sorted()
                        .distinct()
                        .map(Release::toString)
                        .toList());
        store.change(sql -> {
            sql.update("DELETE FROM version_policy");
            sql.update("INSERT INTO version_policy (policy_json) VALUES (?)", Sql.json(next));
        });
        policy = next;
        return window();
    }

    private VersionWindow window() {
        return new VersionWindow(own, oldest().toString(), policy);
    }

    private Release oldest() {
        return Optional.ofNullable(policy.oldest())
                .flatMap(Release::parse)
                .or(() -> Release.parse(own)
                        .map(ours -> new Release(ours.major(), Math.max(0, ours.minor() - LINES_BACK), 0)))
                .orElse(new Release(0, 0, 0));
    }

    private static Release parse(String text) {
        return Release.parse(text.strip())
                .orElseThrow(() -> ApplianceFault.REQUEST_MALFORMED.exception(
                        Names.quote(text) + " is not a release.", "Write it as 1.4.2."));
    }
}
