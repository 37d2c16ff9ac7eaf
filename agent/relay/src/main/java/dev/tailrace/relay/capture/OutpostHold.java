package dev.tailrace.relay.capture;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.inspect.Inspection;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hold as an apply agent has it. The stream that is really on it is the outpost's, which may be further on than that agent knows. */
record OutpostHold(LogHold hold, Tenure tenure, Store store, Guard guard) implements LogHold {
    @Override
    public Taken take(List<TableName> tables) {
        return guard.turnstile().get(() -> {
            store.forget(tenure.load());
            // With a note, the hold is ended here even if the apply agent is never heard from again.
            store.amend(tenure.load(), note -> note);
            return hold.take(tables);
        });
    }

    @Override
    public Inspection inspect(List<TableLayout> tables, @Nullable String baseline) {
        store.amend(tenure.load(), note -> note.inspecting(tables, baseline));
        guard.inspected();
        return hold.inspect(tables, baseline);
    }

    /**
     * The engine copies a new table as soon as it has no stream without it. Capture here goes on while the engine has none at all,
     * so it takes the table up before the engine hears that the hold has.
     */
    @Override
    public String cover(List<TableLayout> tables, List<TableLayout> fresh, @Nullable String baseline) {
        String next = hold.cover(tables, fresh, baseline);
        store.amend(tenure.load(), note -> note.covering(tables, tenure.epoch()));
        Shift shift = store.shift();
        if (shift != null) {
            shift.awaitCurrent();
        }
        return next;
    }

    @Override
    public Evolution explain(Shape was, TableLayout now, String lineage) {
        return hold.explain(was, now, lineage);
    }

    @Override
    public Evolution explain(Shape was, String account) {
        return hold.explain(was, account);
    }

    @Override
    public @Nullable Retention retention(Position needed) {
        return hold.retention(store.needed(tenure, needed));
    }

    @Override
    public boolean reachesBackTo(Position position) {
        return hold.reachesBackTo(position);
    }

    @Override
    public void advance(Position position) {
        hold.advance(store.confirm(tenure, position));
    }

    @Override
    public void standBy() {
        hold.standBy();
    }

    @Override
    public void release() {
        guard.release(hold, tenure.load());
    }
}
