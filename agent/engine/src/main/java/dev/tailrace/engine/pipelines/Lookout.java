package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.engine.compare.Vantage;
import dev.tailrace.engine.ledger.TableRecord;
import dev.tailrace.engine.ledger.TargetState;
import dev.tailrace.engine.memory.LargeRows;
import dev.tailrace.engine.rules.Rulebook;
import dev.tailrace.engine.spool.Spool;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.twoway.OwnWrites;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.spi.target.TargetView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A target that streams, as compares and repairs see it. */
record Lookout(Station station, Keeper keeper) implements Vantage {
    private record Part(Station station, Attempt part) implements Site {
        @Override
        public Crew crew() {
            return part.crew();
        }

        @Override
        public Source source() {
            return station.sourceFor(part);
        }

        @Override
        public TargetView view() {
            return station.targetFor(part)
                    .view(
                            station.tenure(),
                            station.holding().surroundings().limits().maxRowBytes());
        }

        @Override
        public @Nullable OwnWrites ownWrites() {
            BothWays both = station.bothWays();
            return both == null ? null : both.ownWrites(part.crew());
        }

        @Override
        public LargeRows.Turn turn(String role) {
            return part.turn(role);
        }

        @Override
        public void halt() {
            part.halt();
        }
    }

    @Override
    public String name() {
        return station.name();
    }

    @Override
    public TargetState state() {
        return station.state();
    }

    @Override
    public Spool spool() {
        return station.shared().spool();
    }

    @Override
    public Rulebook rules() {
        return station.rules();
    }

    @Override
    public int maxRowBytes() {
        return station.holding().surroundings().limits().maxRowBytes();
    }

    @Override
    public @Nullable Fault work(Consumer<Site> work) {
        return station.attempt().apart(part -> work.accept(new Part(station, part)));
    }

    @Override
    public boolean refresh(Crew crew) {
        station.holding().watch().inspect();
        while (!keeper.isAbreast()) {
            station.shared().run().crew().nudge();
            if (!crew.rest(50)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean reach(Position position, long millis) {
        return station.reach(position, millis);
    }

    @Override
    public void between(Consumer<TargetSession> errand) {
        station.errands().run(errand);
    }

    @Override
    public void requireRepairable() {
        BothWays.requireAbsent(station.attempt().assignment(), "A repair");
    }

    @Override
    public void vouch(TableRecord compared) {
        if (compared.standing().doubt() == null) {
            return;
        }
        between(session -> {
            TableRecord table = state().table(compared.source());
            if (table != null
                    && table.state() == TableProgress.State.DOUBTED
                    && table.standing().doubts() == compared.standing().doubts()) {
                state().commit(
                                session,
                                station.chronicle()
                                        .note(
                                                table.with(table.standing().withoutDoubt()),
                                                SchemaEvent.Kind.VOUCHED,
                                                state().position(),
                                                "A compare found it equal."));
            }
        });
    }

    @Override
    public Runnable beforeAltering(Consumer<String> listener) {
        return station.addReader(listener);
    }
}
