package dev.tailrace.engine.apply;

import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which of a target's tables an applier has, and where it records how far they have come. */
public interface Track {
    Position position();

    /** Null for a table that is not on this track. */
    @Nullable
    TableRecord table(String id);

    /** Those whose copy the position has yet to pass. */
    List<TableRecord> joining();

    /** It changes whenever a record may have. */
    long version();

    /** Commits what the session holds, with a position and the records that have changed, by id. */
    void commit(TargetSession session, Position to, Map<String, TableRecord> changed);
}
