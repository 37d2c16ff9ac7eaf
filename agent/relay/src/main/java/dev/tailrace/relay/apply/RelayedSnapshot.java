package dev.tailrace.relay.apply;

import dev.tailrace.relay.calls.ReadCall;
import dev.tailrace.spi.source.Moment;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;

/** A snapshot that the capture agent keeps open. */
record RelayedSnapshot(Session session, int handle, Moment moment) implements Snapshot {
    @Override
    public Split split(TableLayout table, int workers) {
        return session.call(new ReadCall.SplitTable(handle, table, workers));
    }

    @Override
    public List<Long> weigh(List<TableLayout> tables) {
        return session.call(new ReadCall.Weigh(handle, tables)).weights();
    }

    @Override
    public void close() {
        session.drop(handle);
    }
}
