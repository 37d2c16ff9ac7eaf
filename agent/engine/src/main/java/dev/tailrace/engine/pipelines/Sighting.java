package dev.tailrace.engine.pipelines;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.Standing;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.roster.Roster;
import dev.tailrace.engine.roster.Watched;
import dev.tailrace.engine.schemas.Historian;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.TargetSession;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Carries to one target the changes of schema that only the source's catalog shows, because no row has followed them. It waits for
 * the stream to pass the time at which it read the catalog, so every row in the old layout has been written by then.
 */
final class Sighting {
    private static final long GLANCE_MILLIS = 100;

    private final Station station;
    private final TargetState state;

    /** The stamp of the last sign that was dealt with, by the source's names. */
    private final Map<TableName, Long> sighted = new ConcurrentHashMap<>();

    Sighting(Station station) {
        this.station = station;
        state = station.state();
    }

    List<TableName> due() {
        Roster roster = station.holding().watch().roster();
        return state.tables().stream()
                .filter(table -> table.isFollowing()
                        || (table.isStreaming()
                                && stamp(roster, table.source()) != sighted.getOrDefault(table.source(), 0L)))
                .map(TableRecord::source)
                .toList();
    }

    /** A table that changes again meanwhile stays due. */
    void run(Attempt part, Collection<TableName> names) {
        Roster roster = station.holding().watch().roster();
        List<TableRecord> known =
                names.stream().map(state::table).filter(Objects::nonNull).toList();
        Source source = station.sourceFor(part);
        // Of a table that cannot be replicated as it is, the stream or an inspection will tell.
        Map<TableName, TableDefinition> today =
                Historian.describe(source.catalog(), List.copyOf(names), (name, fault) -> {});
        Map<Boolean, List<TableRecord>> untouched = known.stream()
                .collect(partitioningBy(table -> table.isStreaming()
                        && today.containsKey(table.source())
                        && source.catalog().hasSameColumns(table.shape(), requireNonNull(today.get(table.source())))));
        noteStorage(roster, requireNonNull(untouched.get(true)), today);
        List<TableRecord> tables = requireNonNull(untouched.get(false));
        if (tables.isEmpty()) {
            return;
        }
        Position described = source.endOfLog();
        while (!station.reach(described, GLANCE_MILLIS)) {
            if (part.crew().isStopping()) {
                return;
            }
        }
        station.errands().run(session -> {
            for (TableRecord was : tables) {
                TableRecord table = state.table(was.source());
                if (table != null
                        && table.shape().equals(was.shape())
                        && (table.isStreaming() || table.isFollowing())
                        && carry(session, table, today.get(was.source()))) {
                    sighted.put(was.source(), stamp(roster, was.source()));
                }
            }
        });
    }

    /** With nothing to carry, neither this nor a wait for the pipeline depends on a stream that lags. */
    private void noteStorage(Roster roster, List<TableRecord> tables, Map<TableName, TableDefinition> today) {
        if (tables.isEmpty()) {
            return;
        }
        tables.forEach(table -> sighted.put(table.source(), stamp(roster, table.source())));
        station.errands().run(session -> {
            for (TableRecord was : tables) {
                TableRecord table = state.table(was.source());
                Shape now = Shape.of(requireNonNull(today.get(was.source())));
                if (table != null
                        && table.isStreaming()
                        && table.shape().equals(was.shape())
                        && !now.equals(was.shape())) {
                    state.commit(session, table.with(now));
                }
            }
        });
    }

    /** Returns false when the table is no longer as it was described, since the stream may have passed that state. */
    private boolean carry(TargetSession session, TableRecord table, @Nullable TableDefinition today) {
        TableRecord next = table;
        if (today != null
                && today.layout().id().equals(table.layout().id())
                && !Shape.of(today).equals(table.shape())) {
            if (!today.equals(station.describe(List.of(table.source()), (name, fault) -> {})
                    .get(table.source()))) {
                return false;
            }
            next = station.carrier().sighted(session, table, today, state.position());
        }
        next = next.isFollowing() ? next.stale(Standing.Recopy.AT_ONCE) : next;
        if (!next.equals(table)) {
            state.commit(session, next);
        }
        return true;
    }

    private static long stamp(Roster roster, TableName name) {
        Watched watched = roster.table(name);
        return watched == null ? 0 : watched.altered();
    }
}
