package dev.tailrace.engine.twoway;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.engine.stored.Stored;
import dev.tailrace.spi.target.Crossing;
import java.util.Optional;

/** The one record that each scribe and each applier keeps in its database. */
final class Notes {
    private Notes() {}

    static <T extends Record> Optional<T> read(Crossing crossing, Class<T> type) {
        try {
            return crossing.note().map(text -> Stored.read(text, type));
        } catch (IllegalArgumentException e) {
            throw PipelineFault.LEDGER_LOST.exception("The ledger's note of both directions is damaged.");
        }
    }

    static void keep(Crossing crossing, Record note) {
        crossing.keep(Stored.write(note));
    }
}
