package dev.tailrace.engine.simulation.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.engine.simulation.SimulatedAgent;
import dev.tailrace.engine.simulation.time.Invariant;
import dev.tailrace.engine.simulation.time.Violation;
import dev.tailrace.engine.stored.Disk;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.spi.Connector;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Shows that the simulation can fail. Each bug sits between the real engine and the world. */
class PlantedBugsTest {
    private static final int MOST_SCHEDULES = 500;

    @Test
    void aPositionStoredApartFromItsRowsIsCaught() {
        Violation caught = firstViolation(agent -> aroundTargets(
                agent,
                target -> replacing(
                        Target.class,
                        target,
                        "open",
                        arguments -> commitsPositionLater(target.open((Tenure) arguments[0])))));

        assertThat(caught.invariant()).as(caught.getMessage()).isEqualTo(Invariant.SOURCE_STATE);
    }

    @Test
    void aReleaseBeforeTheSyncIsCaught() {
        Violation caught = firstViolation(agent -> agent.decorateDisk(disk ->
                replacing(Disk.class, disk, "create", arguments -> syncsLate(disk.create((Path) arguments[0])))));

        assertThat(caught.invariant()).as(caught.getMessage()).isEqualTo(Invariant.CONFIRMED_IS_DURABLE);
        assertThat(caught).hasMessageContaining("the spool synced for");
    }

    @Test
    void aMissingEpochCheckIsCaught() {
        // Where all show the same epoch, the target refuses none.
        Violation caught = firstViolation(agent -> aroundTargets(
                agent,
                target -> replacing(Target.class, target, "open", arguments -> {
                    Tenure tenure = (Tenure) arguments[0];
                    return target.open(new Tenure(tenure.pipelineId(), tenure.load(), 1));
                })));

        assertThat(caught.invariant()).as(caught.getMessage()).isEqualTo(Invariant.FENCING);
    }

    @Test
    void aLeaseThatOutlastsTheTakeoverIsCaught() {
        Violation caught = firstViolation(agent -> agent.decorateScheduler(scheduler -> replacing(
                Scheduler.class,
                scheduler,
                "millisSince",
                arguments -> scheduler.millisSince((long) arguments[0]) / 2)));

        assertThat(caught.invariant()).as(caught.getMessage()).isEqualTo(Invariant.LEASE_KEPT);
    }

    private static Violation firstViolation(Consumer<SimulatedAgent> planting) {
        return LongStream.rangeClosed(1, MOST_SCHEDULES)
                .mapToObj(seed -> Schedule.run(seed, planting))
                .filter(outcome -> outcome.violation() != null)
                .map(Schedule.Outcome::violation)
                .findFirst()
                .orElseThrow(() -> new AssertionError("The bug outlived " + MOST_SCHEDULES + " schedules"));
    }

    /** Commits the rows, and then the position in a transaction of its own. */
    private static TargetSession commitsPositionLater(TargetSession session) {
        Deque<Runnable> advances = new ArrayDeque<>();
        Ledger ledger = replacing(
                Ledger.class,
                session.ledger(),
                "advance",
                arguments ->
                        advances.add(() -> session.ledger().advance((Position) arguments[0], (Position) arguments[1])));
        return replacing(
                TargetSession.class,
                replacing(TargetSession.class, session, "ledger", none -> ledger),
                "commit",
                none -> {
                    session.commit();
                    if (!advances.isEmpty()) {
                        advances.remove().run();
                        session.commit();
                    }
                    return null;
                });
    }

    /** Reports a sync at once, and makes it only before the next write. */
    private static Disk.File syncsLate(Disk.File file) {
        return replacing(
                Disk.File.class, replacing(Disk.File.class, file, "sync", none -> null), "write", arguments -> {
                    file.sync();
                    file.write((long) arguments[0], (byte[]) arguments[1], (int) arguments[2], (int) arguments[3]);
                    return null;
                });
    }

    private static void aroundTargets(SimulatedAgent agent, UnaryOperator<Target> decorator) {
        agent.decorateConnector(connector -> replacing(
                Connector.class,
                connector,
                "target",
                arguments -> decorator.apply(connector.target((Endpoint) arguments[0]))));
    }

    private interface Replacement {
        Object call(Object[] arguments) throws IOException;
    }

    /** The real thing, but for one method. */
    private static <T> T replacing(Class<T> type, T real, String name, Replacement replacement) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals(name)
                                ? replacement.call(arguments)
                                : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
