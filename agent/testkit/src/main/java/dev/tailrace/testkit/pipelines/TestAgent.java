package dev.tailrace.testkit.pipelines;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.engine.Connectors;
import dev.tailrace.engine.Engine;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.sql.Connectable;
import dev.tailrace.testkit.sql.Database;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** An engine with the installed connectors and a temporary folder. It belongs to one thread. */
public final class TestAgent implements AutoCloseable {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path folder = Machine.temporaryFolder("tailrace-agent-");
    private final SecretKey spoolKey = new SecretKeySpec(random(32), "AES");
    private final Map<String, Assignment> assignments = new LinkedHashMap<>();
    private final Map<String, List<LogEntry>> logs = new HashMap<>();
    private final Map<String, Set<SchemaEvent>> events = new HashMap<>();
    private final Limits limits;
    private final UnaryOperator<Connectors> ways;
    private MortalDisk disk = new MortalDisk();
    private @Nullable Engine engine;

    public TestAgent() {
        this(Limits.configured());
    }

    public TestAgent(Limits limits) {
        this(limits, UnaryOperator.identity());
    }

    /** {@code ways} gives its connectors more ways to sources. */
    public TestAgent(Limits limits, UnaryOperator<Connectors> ways) {
        this.limits = limits;
        this.ways = ways;
        start();
    }

    /** Defines a pipeline over every table. Its connections are named source, target, target-2 and so on. */
    public TestPipeline pipeline(Database source, Connectable... targets) {
        return new TestPipeline(this, HexFormat.of().formatHex(random(8)), source, List.of(targets));
    }

    public JobResult run(Job job) {
        return engine().run(job);
    }

    /** Where the engine keeps its spools. */
    public Path folder() {
        return folder;
    }

    /** Closes the engine as an agent that shuts down does, keeping its folder and its assignments. */
    public void shutDown() {
        if (engine != null) {
            engine.close();
            engine = null;
        }
    }

    /** Opens a new engine on the folder, and hands it the assignments. */
    public void start() {
        if (engine != null) {
            throw new IllegalStateException("The engine is running.");
        }
        disk = new MortalDisk();
        engine = new Engine(
                folder,
                spoolKey,
                ways.apply(Connectors.installed().through(TestBroker::dial)),
                ConnectionSpec::password,
                () -> {},
                limits,
                Scheduler.SYSTEM,
                disk);
        engine.assign(List.copyOf(assignments.values()));
    }

    public void restart() {
        shutDown();
        start();
    }

    /** Restarts with none of its files, as another agent that takes its pipelines over would begin. */
    public void replace() {
        shutDown();
        Machine.delete(folder);
        start();
    }

    /** Restarts with no last word: the engine loses its disk, and the target behind this proxy, before it hears of its end. */
    public void crash(TcpProxy target) {
        target.refuse(true);
        disk.die();
        target.cut();
        shutDown();
        target.refuse(false);
        start();
    }

    /** Leaves on the databases whatever pipelines that were not stopped keep there. */
    @Override
    public void close() {
        shutDown();
        Machine.delete(folder);
    }

    void assign(Assignment assignment) {
        assignments.put(assignment.pipeline().id(), assignment);
        engine().assign(List.copyOf(assignments.values()));
    }

    void withdraw(String pipelineId) {
        assignments.remove(pipelineId);
        engine().assign(List.copyOf(assignments.values()));
    }

    Optional<PipelineReport> report(String pipelineId) {
        List<PipelineReport> reports = engine().report();
        reports.forEach(report -> log(report.id()).addAll(report.log()));
        reports.forEach(report -> events(report.id()).addAll(report.events()));
        return reports.stream().filter(report -> report.id().equals(pipelineId)).findFirst();
    }

    List<LogEntry> log(String pipelineId) {
        return logs.computeIfAbsent(pipelineId, absent -> new ArrayList<>());
    }

    Set<SchemaEvent> events(String pipelineId) {
        return events.computeIfAbsent(pipelineId, absent -> new LinkedHashSet<>());
    }

    /** Until it is shut down. */
    public Engine engine() {
        return requireNonNull(engine, "The engine is shut down.");
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
