package dev.tailrace.relay.calls;

import static java.util.Objects.requireNonNull;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Snapshot;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.TableReader;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A session as the capture agent keeps it. */
public interface Desk {
    Source source();

    /** As {@link SourceCatalog#succeeds}. Capture checks the same identity whenever it connects. */
    boolean succeeds(String identity);

    /** As {@link Source#expect}, for capture too. */
    void expect(Position held);

    LogHold hold(Tenure tenure);

    /** Notes the writers at the first call with this handle, and forgets it once they have ended. */
    boolean isSettled(int handle, List<TableLayout> tables, boolean openToo);

    /** Sends frames, and returns when no more are to be sent. */
    void stream(SourceCall.Follow call, Exchange exchange);

    void resume(SourceCall.Resume call, Exchange exchange);

    void keep(int handle, Snapshot snapshot);

    Snapshot snapshot(int handle);

    /** Makes the reader on first use, and lets one call have it at a time. */
    <R> R reading(ReadCall.Reader reader, Function<Reading, R> work);

    /** Closes a snapshot or a reader. */
    void drop(int handle);

    /** A reader, and its digesters by their handles. */
    record Reading(TableReader reader, Map<Integer, Digester> digesters) {
        Digester digester(int handle) {
            return requireNonNull(digesters.get(handle));
        }
    }
}
