package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes one target's ledger for a lane, and judges it against what the target is known to have had. */
record Claiming(int index, String name, Lane.Shared shared) {
    /**
     * What the ledger holds.
     *
     * @param had the position that the target has committed or, when it is {@code fresh}, is to begin at
     * @param fresh whether it has joined the load, and is not known to have a ledger
     */
    Ledger.Contents claim(TargetSession session, Position had, boolean fresh) {
        Ledger.Contents contents = session.ledger()
                .claim()
                .or(() -> fresh ? Optional.of(join(session, had)) : Optional.empty())
                .filter(found -> found.source().equals(shared.identity()))
                .orElseThrow(() -> PipelineFault.LEDGER_LOST.exception(
                        "The ledger on " + name + " no longer has this pipeline's position."));
        if (shared.holding().marks().isUnread(index)) {
            shared.holding().journal().info("Target " + name + " is back, and goes on from its own position.");
        } else if (!fresh && contents.position().isBefore(had)) {
            acceptRestore(contents.position(), had);
        }
        return contents;
    }

    /** It begins with no table, so each is copied beside the stream as an added one is. */
    private Ledger.Contents join(TargetSession session, Position at) {
        Ledger.Contents empty = new Ledger.Contents(shared.identity(), at, List.of(), Map.of());
        session.ledger().begin(empty);
        session.commit();
        shared.holding().journal().info("Target " + name + " has joined, and its tables are copied.");
        return empty;
    }

    private void acceptRestore(Position found, Position had) {
        Holding holding = shared.holding();
        Source notation = shared.run().ends().source();
        String what = "Target " + name + " is back at " + notation.describe(found) + ", and had committed "
                + notation.describe(had) + ".";
        if (!holding.marks().foundBehind(index, had)) {
            throw PipelineFault.TARGET_RESTORED.exception(what);
        }
        if (holding.marks().isReleased() && found.isBefore(shared.spool().start())) {
            // Asking the source would cost the spool, which a newer backup could still use.
            throw PipelineFault.TARGET_RESTORED.exception(
                    what + " Neither the source nor the spool has those changes, so only a later backup could go on.",
                    "Reload the pipeline.");
        }
        holding.refill().afterRestore(what, had);
        holding.journal().info(what + " Applying those changes again.");
    }
}
