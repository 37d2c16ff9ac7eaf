package dev.tailrace.engine.pipelines;

import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes on what one target's records have gained: events to the journal, and layouts to the watch. It is safe for use by many threads. */
final class Herald {
    private final Holding holding;
    private final Map<TableName, TableRecord> told = new HashMap<>();
    private @Nullable TargetState last;
    private long version;

    Herald(Holding holding) {
        this.holding = holding;
    }

    /** What the ledger had at first is sent again, since a crash may have kept it from the appliance, and is not logged again. */
    synchronized void tell(TargetState state) {
        if (state.equals(last) && state.version() == version) {
            return;
        }
        boolean news = last != null;
        last = state;
        version = state.version();
        for (TableRecord table : state.tables()) {
            TableRecord was = told.put(table.source(), table);
            if (was != null && !was.layout().equals(table.layout())) {
                holding.watch().follow(table.layout());
            }
            List<SchemaEvent> known = was == null ? List.of() : was.standing().history();
            table.standing().history().stream()
                    .filter(event -> !known.contains(event))
                    .forEach(event -> holding.journal().event(event, news));
        }
    }
}
