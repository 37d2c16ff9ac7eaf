package dev.tailrace.engine.apply;

import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables that stand at the ledger's own position. */
public record MainTrack(TargetState state) implements Track {
    @Override
    public Position position() {
        return state.position();
    }

    @Override
    public @Nullable TableRecord table(String id) {
        TableRecord table = state.table(id);
        return table != null && has(table) ? table : null;
    }

    @Override
    public List<TableRecord> joining() {
        return state.isLoaded()
                ? List.of()
                : state.outOfStep().stream().filter(TableRecord::isInFirstLoad).toList();
    }

    @Override
    public long version() {
        return state.version();
    }

    @Override
    public void commit(TargetSession session, Position to, Map<String, TableRecord> changed) {
        changed.values().forEach(table -> session.ledger().put(table.entry()));
        session.ledger().advance(state.position(), to);
        session.commit();
        changed.values().forEach(state::put);
        state.advance(to);
    }

    private static boolean has(TableRecord table) {
        return table.isStreaming() || table.isInFirstLoad() || table.isFollowing();
    }
}
