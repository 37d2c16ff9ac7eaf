package dev.tailrace.relay.apply;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.relay.calls.HoldCall;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hold on a source's log, through its capture agent. */
record RelayedHold(Session session, Tenure tenure) implements LogHold {
    @Override
    public Taken take(List<TableName> tables) {
        return session.call(new HoldCall.Take(tenure, tables));
    }

    @Override
    public Inspection inspect(List<TableLayout> tables, @Nullable String baseline) {
        return session.call(new HoldCall.Inspect(tenure, tables, baseline));
    }

    @Override
    public String cover(List<TableLayout> tables, List<TableLayout> fresh, @Nullable String baseline) {
        return session.call(new HoldCall.Cover(tenure, tables, fresh, baseline)).text();
    }

    @Override
    public Evolution explain(Shape was, TableLayout now, String lineage) {
        return session.call(new HoldCall.ExplainLayout(tenure, was, now, lineage))
                .evolution();
    }

    @Override
    public Evolution explain(Shape was, String account) {
        return session.call(new HoldCall.ExplainAccount(tenure, was, account)).evolution();
    }

    @Override
    public @Nullable Retention retention(Position needed) {
        return session.call(new HoldCall.Measure(tenure, needed)).retention();
    }

    @Override
    public boolean reachesBackTo(Position position) {
        return session.call(new HoldCall.ReachesBackTo(tenure, position)).holds();
    }

    @Override
    public void advance(Position position) {
        session.call(new HoldCall.Advance(tenure, position));
    }

    @Override
    public void standBy() {
        session.call(new HoldCall.StandBy(tenure));
    }

    @Override
    public void release() {
        session.call(new HoldCall.Release(tenure));
    }
}
