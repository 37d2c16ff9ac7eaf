package dev.tailrace.engine.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.TargetSession;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Some tables that are apart from the stream at one position, which each has in its own record. It belongs to one thread at a time. */
public final class SideTrack implements Track {
    private final TargetState state;
    private final Map<String, TableRecord> tables = new LinkedHashMap<>();
    private Position position;
    private long version;

    /** The tables have been copied. */
    public SideTrack(TargetState state, List<TableRecord> records) {
        this.state = state;
        records.forEach(table -> tables.put(table.layout().id(), table));
        position = requireNonNull(records.get(0).position());
    }

    @Override
    public Position position() {
        return position;
    }

    @Override
    public @Nullable TableRecord table(String id) {
        return tables.get(id);
    }

    @Override
    public List<TableRecord> joining() {
        return tables.values().stream().filter(table -> table.moment() != null).toList();
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public void commit(TargetSession session, Position to, Map<String, TableRecord> changed) {
        replace(session, table -> {
            TableRecord next = changed.getOrDefault(table.layout().id(), table);
            return next.isApart() ? next.at(to) : next;
        });
        position = to;
    }

    /** Whether every table has left it. */
    public boolean isEmpty() {
        return tables.isEmpty();
    }

    /** Hands the tables to the main track, which stands still at this one's position. */
    public void merge(TargetSession session) {
        replace(session, table -> table.at(null).joined());
    }

    private void replace(TargetSession session, UnaryOperator<TableRecord> how) {
        List<TableRecord> next = tables.values().stream().map(how).toList();
        next.forEach(table -> session.ledger().put(table.entry()));
        session.commit();
        next.forEach(state::put);
        tables.clear();
        next.stream()
                .filter(TableRecord::isApart)
                .forEach(table -> tables.put(table.layout().id(), table));
        version++;
    }
}
