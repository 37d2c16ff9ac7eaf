package dev.tailrace.relay.capture;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.relay.calls.SourceCall;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to go on capturing a load, and to keep its hold harmless, with no word from the apply agent.
 *
 * @param source the identity of the database; empty until a stream has been asked for
 * @param streamed the tables of the last stream that was asked for
 * @param covered those of the last change of the hold
 * @param coveredIn its epoch. In a later one, another agent may have changed the hold again
 * @param expected as {@link Source#expect} was told
 * @param inspected with the baseline, what the last inspection was given
 */
record Note(
        long load,
        String source,
        List<TableLayout> streamed,
        List<TableLayout> covered,
        long coveredIn,
        List<Position> expected,
        int maxRowBytes,
        List<TableLayout> inspected,
        @Nullable String baseline) {

    static Note of(long load) {
        return new Note(load, "", List.of(), List.of(), 0, List.of(), 0, List.of(), null);
    }

    /** A stream may be asked for with the tables of a moment before a change of the hold, and must not undo that. */
    List<TableLayout> tables() {
        Map<TableName, TableLayout> byName = new TreeMap<>();
        streamed.forEach(table -> byName.put(table.name(), table));
        covered.forEach(table ->
                byName.merge(table.name(), table, (asked, held) -> asked.id().equals(held.id()) ? asked : held));
        return List.copyOf(byName.values());
    }

    Note streaming(String identity, SourceCall.Follow call, List<Position> positions) {
        return new Note(
                load,
                identity,
                call.tables(),
                call.tenure().epoch() == coveredIn ? covered : List.of(),
                coveredIn,
                positions,
                call.maxRowBytes(),
                inspected,
                baseline);
    }

    Note covering(List<TableLayout> tables, long epoch) {
        return new Note(load, source, tables, tables, epoch, expected, maxRowBytes, inspected, baseline);
    }

    Note expecting(List<Position> positions) {
        return new Note(load, source, streamed, covered, coveredIn, positions, maxRowBytes, inspected, baseline);
    }

    Note inspecting(List<TableLayout> tables, @Nullable String against) {
        return new Note(load, source, streamed, covered, coveredIn, expected, maxRowBytes, tables, against);
    }
}
