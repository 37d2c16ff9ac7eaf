package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.reverse.Partner;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.twoway.Oncoming;
import dev.tailrace.engine.twoway.OwnWrites;
import dev.tailrace.engine.twoway.Scribe;
import dev.tailrace.engine.twoway.Tandem;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** What a target has more while a partner runs the other way: a scribe on the source, and a tandem for its applier. */
final class BothWays {
    private final Station station;
    private final Partner partner;
    private final Oncoming oncoming;
    private final Tandem tandem;

    /** Starts the scribe, which ends with the station. The spool has reached the target's position. */
    BothWays(Station station, Partner partner, TargetSession session) {
        this.station = station;
        this.partner = partner;
        Attempt attempt = station.attempt();
        ResolvedPipeline pipeline = attempt.assignment().pipeline();
        Surroundings surroundings = station.holding().surroundings();
        Target source = surroundings.databases().target(pipeline.source());
        attempt.ends().onClose(source::close);
        Scribe scribe = new Scribe(
                new Scribe.Means(
                        pipeline.id(),
                        source.open(Scribe.tenure(attempt.tenure(), partner)),
                        station.shared().spool(),
                        station.state(),
                        attempt.crew(),
                        failure -> {
                            attempt.crew().fail(failure);
                            attempt.halt();
                        }),
                station.shared().identity(),
                station.state().position());
        oncoming = oncoming(attempt.crew());
        tandem = new Tandem(pipeline.spec().name(), partner, session, scribe, oncoming, surroundings.scheduler());
        attempt.ends().onClose(scribe::end);
        attempt.ends().onClose(surroundings.scribes().seat(pipeline.id(), partner, scribe));
        attempt.crew().start("scribe", () -> {
            try (LargeRows.Turn turn = attempt.turn("scribe")) {
                scribe.run(turn);
            }
        });
    }

    /**
     * Makes sure that a pipeline may copy rows.
     *
     * @throws FaultException while it has a partner
     */
    static void requireAbsent(Assignment assignment, String what) {
        Partner partner = assignment.pipeline().partner();
        if (partner != null) {
            throw ReverseFault.BOTH_WAYS_FIXED.exception(
                    what + " would overwrite the target's own writes, which pipeline " + partner.name() + " carries.");
        }
    }

    /** Returns once the partner marks its transactions. A log that was held from before that would have some that are not. */
    static void awaitPartner(Attempt attempt, Holding holding, Partner partner) {
        String id = attempt.assignment().pipeline().id();
        for (int seconds = 0;
                holding.surroundings().scribes().ofPartner(id, partner, 1000).isEmpty();
                seconds++) {
            if (attempt.crew().isStopping()) {
                throw new CancellationException();
            }
            if (seconds == 10) {
                throw ReverseFault.PARTNER_AWAY.exception(
                        "The way back begins once pipeline " + partner.name() + " is streaming, which it is not.");
            }
        }
    }

    Tandem tandem() {
        return tandem;
    }

    @Nullable
    Fault waitingFor() {
        return oncoming.waitingFor();
    }

    /** For work on another thread. */
    OwnWrites ownWrites(Crew crew) {
        return new OwnWrites(tandem, oncoming(crew));
    }

    private Oncoming oncoming(Crew crew) {
        return new Oncoming(
                station.attempt().assignment().pipeline().id(),
                partner,
                station.holding().surroundings().scribes(),
                crew);
    }
}
