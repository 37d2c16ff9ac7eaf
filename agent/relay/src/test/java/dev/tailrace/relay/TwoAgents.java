package dev.tailrace.relay;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.relay.apply.RelayedSources;
import dev.tailrace.relay.capture.Outposts;
import dev.tailrace.relay.link.Listener;
import dev.tailrace.spi.source.Source;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A capture agent and an apply agent with a proxy between them, told what an appliance would tell them. It belongs to one thread. */
final class TwoAgents implements AutoCloseable {
    private final Listener listener =
            new Listener(Key.APPLY.credentials(), new BrokerAddress(Machine.LOOPBACK, Machine.freePort()));
    private final TestAgent apply =
            new TestAgent(Limits.configured(), connectors -> connectors.relayedBy(new RelayedSources(listener)));
    private final TestAgent capture;
    private final TcpProxy link;
    private final Map<String, RelayDuty> duties = new LinkedHashMap<>();
    private final List<Database> databases = new ArrayList<>();
    private Outposts outposts;
    private boolean captureHears = true;

    TwoAgents() {
        this(Limits.configured());
    }

    TwoAgents(Limits ofCapture) {
        admit();
        link = TcpProxy.to(listener.port().orElseThrow());
        capture = new TestAgent(ofCapture);
        outposts = new Outposts(capture.engine(), folder(), Key.CAPTURE.credentials());
    }

    TcpProxy link() {
        return link;
    }

    /** It is dropped with the agents. */
    <D extends Database> D own(D database) {
        databases.add(database);
        return database;
    }

    PostgresDatabase postgres(String... statements) {
        PostgresDatabase database = own(PostgresServer.shared().newDatabase());
        database.execute(statements);
        return database;
    }

    /** The apply agent is not given the source's password. */
    TestPipeline pipeline(Database source, Database target) {
        return apply.pipeline(source, target).relayed(TwoAgents::forApply, this::tell);
    }

    /** As the apply agent's engine would have it. */
    Source source(TestPipeline pipeline) {
        return apply.engine()
                .surroundings()
                .databases()
                .source(forApply(requireNonNull(duties.get(pipeline.id())).pipeline()));
    }

    RelayProgress progress(TestPipeline pipeline) {
        return requireNonNull(outposts.progress().get(pipeline.id()));
    }

    void await(TestPipeline pipeline, String what, Predicate<RelayProgress> condition) {
        Waiting.until(
                () -> what + ". Capture says " + progress(pipeline) + ". " + pipeline,
                () -> condition.test(progress(pipeline)));
    }

    /** Returns once the capture agent has noticed. */
    void breakLink(TestPipeline pipeline) {
        link.refuse(true);
        link.cut();
        await(pipeline, "the link to be down", progress -> progress.linkFault() != null);
    }

    void mendLink() {
        link.refuse(false);
    }

    /** While it does not, it is as if it could not reach the appliance. */
    void captureHears(boolean hears) {
        captureHears = hears;
        assign(Set.of());
    }

    void changeDuty(TestPipeline pipeline, UnaryOperator<RelayDuty> change) {
        duties.put(pipeline.id(), change.apply(requireNonNull(duties.get(pipeline.id()))));
        assign(Set.of());
    }

    /** To the capture agent alone. */
    void order(TestPipeline pipeline, Assignment.Goal goal, long epoch, long load) {
        changeDuty(pipeline, duty -> new RelayDuty(duty.pipeline(), duty.peer(), goal, epoch, load));
    }

    void endDuty(TestPipeline pipeline, boolean moved) {
        duties.remove(pipeline.id());
        assign(moved ? Set.of(pipeline.id()) : Set.of());
    }

    Lease captureLease() {
        return capture.engine().lease();
    }

    Path folder(TestPipeline pipeline) {
        return folder().resolve(pipeline.id());
    }

    void restartCapture(Runnable meanwhile) {
        outposts.close();
        capture.shutDown();
        meanwhile.run();
        capture.start();
        outposts = new Outposts(capture.engine(), folder(), Key.CAPTURE.credentials());
        assign(Set.of());
    }

    void restartApply(Runnable meanwhile) {
        apply.shutDown();
        listener.close();
        meanwhile.run();
        admit();
        apply.start();
    }

    @Override
    public void close() {
        apply.close();
        outposts.close();
        capture.close();
        link.close();
        listener.close();
        databases.forEach(Database::drop);
    }

    private Path folder() {
        return capture.folder().resolve("relays");
    }

    private void admit() {
        listener.admit(Map.of(Key.CAPTURE.fingerprint(), "edge"));
    }

    private void tell(Assignment assignment) {
        ResolvedPipeline pipeline = assignment.pipeline().narrowedTo(List.of());
        RelayPeer peer = new RelayPeer("agent", Machine.LOOPBACK + ":" + link.port(), Key.APPLY.fingerprint());
        duties.put(
                pipeline.id(), new RelayDuty(pipeline, peer, assignment.goal(), assignment.epoch(), assignment.load()));
        assign(Set.of());
    }

    private void assign(Set<String> elsewhere) {
        if (captureHears) {
            outposts.assign(List.copyOf(duties.values()), elsewhere);
        }
    }

    private static ResolvedPipeline forApply(ResolvedPipeline whole) {
        ConnectionSpec source = whole.source();
        return new ResolvedPipeline(
                whole.id(),
                whole.spec().withSource(whole.spec().source().on("edge")),
                new ConnectionSpec(source.name(), source.engine(), source.fields(), null, null),
                whole.targets(),
                null,
                whole.maskKey(),
                Key.CAPTURE.fingerprint(),
                null);
    }
}
