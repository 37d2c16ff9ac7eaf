package dev.tailrace.samples.faults;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One pipeline, from a source to both targets, with the writers on the one and a reader on each of the others. */
final class Flow {
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(20);

    /** A reader rests this many times as long as its check took, which leaves the product its share of a small machine. */
    private static final int REST = 3;

    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    private final String name;
    private final Database source;
    private final List<Copy> copies;
    private final Writers writers;
    private final List<Client> readers = new ArrayList<>();

    /** Fills the source, starts the traffic, and prepares the pipeline. */
    Flow(Site site, Bank bank, Victim from, String name, long seed) {
        this.name = name;
        source = site.newDatabase(from, "bank");
        bank.open(source);
        String database = name.replace('-', '_');
        Database postgres = site.newDatabase(Victim.POSTGRES_TARGET, database);
        Database mysql = site.newDatabase(Victim.MYSQL_TARGET, database);
        copies = List.of(new Copy(name + " on PostgreSQL", bank, postgres), new Copy(name + " on MySQL", bank, mysql));
        Map<String, Object> pipeline = Map.of(
                "name",
                name,
                "agent",
                Installation.AGENT,
                "source",
                Map.of("connection", name + "-source"),
                "tables",
                List.of(from == Victim.POSTGRES_SOURCE ? "public.*" : "bank.*"),
                "load-workers",
                1,
                "targets",
                List.of(
                        Map.of("connection", name + "-to-postgres", "schema", "public"),
                        Map.of("connection", name + "-to-mysql")));
        site.product()
                .definePipeline(
                        pipeline,
                        List.of(
                                through(site, from, source, "-source"),
                                through(site, Victim.POSTGRES_TARGET, postgres, "-to-postgres"),
                                through(site, Victim.MYSQL_TARGET, mysql, "-to-mysql")));
        site.product().cli("pipeline", "prepare", name).succeeded();
        writers = new Writers(bank, source, seed, this::commitsOnEveryTarget);
    }

    String name() {
        return name;
    }

    List<Copy> copies() {
        return copies;
    }

    Writers writers() {
        return writers;
    }

    boolean isBeingRead() {
        return !readers.isEmpty();
    }

    void startReading() {
        copies.forEach(copy -> readers.add(new Client(copy.target(), session -> read(copy, session))));
    }

    /** Throws what a reader has found. */
    void check() {
        readers.forEach(Client::check);
    }

    /** Whether the readers have seen, on every target, a commit that the source has yet to make. */
    BooleanSupplier nextCommit() {
        long made = source.number("SELECT sum(commits) FROM counters");
        return () -> commitsOnEveryTarget() > made;
    }

    /** Ends the readers, and checks the end state. */
    void audit() {
        readers.forEach(Client::close);
        copies.forEach(copy -> copy.audit(source, writers.acknowledged()));
    }

    @Override
    public String toString() {
        return Stream.of(
                        Stream.of(
                                name + ": " + writers.acknowledged().size() + " commits acknowledged",
                                writers.trouble()),
                        copies.stream().map(copy -> copy + ": " + copy.commitsSeen() + " commits seen"),
                        readers.stream().map(Client::trouble))
                .flatMap(lines -> lines)
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
    }

    private long commitsOnEveryTarget() {
        return copies.stream().mapToLong(Copy::commitsSeen).min().orElseThrow();
    }

    private ConnectionSpec through(Site site, Victim server, Database database, String suffix) {
        return database.at(Machine.LOOPBACK, site.proxy(server).port()).connectionSpec(name + suffix);
    }

    private static void read(Copy copy, Sql session) {
        long start = System.nanoTime();
        copy.check(session);
        long rest = Math.min(LONGEST_REST.toNanos(), REST * (System.nanoTime() - start));
        Waiting.sleep(BETWEEN_CHECKS.plusNanos(rest));
    }
}
