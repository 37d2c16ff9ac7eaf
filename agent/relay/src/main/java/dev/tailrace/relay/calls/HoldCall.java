package dev.tailrace.relay.calls;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Evolution;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Retention;
import dev.tailrace.spi.tables.Shape;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The calls of {@link LogHold}. */
public sealed interface HoldCall<R extends Record> extends Call<R> {
    Tenure tenure();

    R on(LogHold hold);

    @Override
    default R answer(Desk desk, Exchange exchange) {
        return on(desk.hold(tenure()));
    }

    record Take(Tenure tenure, List<TableName> tables) implements HoldCall<LogHold.Taken> {
        @Override
        public LogHold.Taken on(LogHold hold) {
            return hold.take(tables);
        }
    }

    record Inspect(
            Tenure tenure,
            List<TableLayout> tables,
            @Nullable String baseline) implements HoldCall<LogHold.Inspection> {
        @Override
        public LogHold.Inspection on(LogHold hold) {
            return hold.inspect(tables, baseline);
        }
    }

    record Cover(
            Tenure tenure,
            List<TableLayout> tables,
            List<TableLayout> fresh,
            @Nullable String baseline) implements HoldCall<Text> {
        @Override
        public Text on(LogHold hold) {
            return new Text(hold.cover(tables, fresh, baseline));
        }
    }

    record Explained(Evolution evolution) {}

    record ExplainLayout(Tenure tenure, Shape was, TableLayout now, String lineage) implements HoldCall<Explained> {
        @Override
        public Explained on(LogHold hold) {
            return new Explained(hold.explain(was, now, lineage));
        }
    }

    record ExplainAccount(Tenure tenure, Shape was, String account) implements HoldCall<Explained> {
        @Override
        public Explained on(LogHold hold) {
            return new Explained(hold.explain(was, account));
        }
    }

    record Measured(@Nullable Retention retention) {}

    record Measure(Tenure tenure, Position needed) implements HoldCall<Measured> {
        @Override
        public Measured on(LogHold hold) {
            return new Measured(hold.retention(needed));
        }
    }

    record ReachesBackTo(Tenure tenure, Position position) implements HoldCall<Truth> {
        @Override
        public Truth on(LogHold hold) {
            return new Truth(hold.reachesBackTo(position));
        }
    }

    record Advance(Tenure tenure, Position position) implements HoldCall<Done> {
        @Override
        public Done on(LogHold hold) {
            return Done.after(() -> hold.advance(position));
        }
    }

    record StandBy(Tenure tenure) implements HoldCall<Done> {
        @Override
        public Done on(LogHold hold) {
            return Done.after(hold::standBy);
        }
    }

    record Release(Tenure tenure) implements HoldCall<Done> {
        @Override
        public Done on(LogHold hold) {
            return Done.after(hold::release);
        }
    }
}
