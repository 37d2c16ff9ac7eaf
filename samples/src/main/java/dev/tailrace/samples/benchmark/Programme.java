package dev.tailrace.samples.benchmark;

import dev.tailrace.samples.benchmark.peers.BareCopy;
import dev.tailrace.samples.benchmark.peers.DebeziumPeer;
import dev.tailrace.samples.benchmark.peers.Peer;
import dev.tailrace.samples.benchmark.peers.ReplicaPeer;
import dev.tailrace.samples.benchmark.peers.SubscriptionPeer;
import dev.tailrace.samples.benchmark.peers.TailracePeer;
import dev.tailrace.samples.benchmark.races.Idling;
import dev.tailrace.samples.benchmark.races.Latency;
import dev.tailrace.samples.benchmark.races.Meter;
import dev.tailrace.samples.benchmark.races.MysqlCourse;
import dev.tailrace.samples.benchmark.races.PostgresCourse;
import dev.tailrace.samples.benchmark.races.Race;
import dev.tailrace.samples.benchmark.results.Figure.Bar;
import dev.tailrace.samples.benchmark.results.Figure.Unit;
import dev.tailrace.samples.benchmark.results.Heat;
import dev.tailrace.samples.benchmark.results.Lap;
import dev.tailrace.samples.benchmark.results.Results;
import dev.tailrace.samples.benchmark.results.Samples;
import dev.tailrace.samples.benchmark.workloads.Dialect;
import dev.tailrace.samples.benchmark.workloads.LargeValues;
import dev.tailrace.samples.benchmark.workloads.ManyTables;
import dev.tailrace.samples.benchmark.workloads.Oltp;
import dev.tailrace.samples.benchmark.workloads.Orders;
import dev.tailrace.samples.benchmark.workloads.Size;
import dev.tailrace.samples.benchmark.workloads.Workload;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each part runs, and what the project holds its figures to. One agent serves all parts, so it is warm and its peak is theirs. */
final class Programme {
    private static final Bar OLTP_AND_SPREAD = new Bar(1.7, 2.5);
    private static final Bar BULK = new Bar(1.25, 1.8);
    private static final Bar LOAD = new Bar(1.6, 2.2);
    private static final Bar OTHER = new Bar(1, 1.5);
    private static final Bar MYSQL = new Bar(1.5, 3);
    private static final Bar DEBEZIUM = new Bar(4, 10);
    private static final Bar LATENCY = new Bar(20, 5);
    private static final Bar MEMORY = new Bar(400, 250);
    private static final Bar IDLE = new Bar(3, 1);
    private static final Bar LISTING = new Bar(0.8, 0.4);
    private static final int GROWTH = 10;

    private final PostgresBinaries binaries;
    private final Size size;
    private final Race race;
    private final Results results;
    private final Installation installation = Installation.start();
    private final Peer<PostgresDatabase> tailrace = new TailracePeer<>(installation);
    private final List<Peer<PostgresDatabase>> two = List.of(tailrace, new SubscriptionPeer());
    private final List<Peer<PostgresDatabase>> all;
    private final PostgresCourse plain;

    /** The others race in the four main workloads. */
    Programme(PostgresBinaries binaries, Size size, Race race, List<Peer<PostgresDatabase>> others, Results results) {
        this.binaries = binaries;
        this.size = size;
        this.race = race;
        this.results = results;
        all = Stream.concat(two.stream(), others.stream()).toList();
        plain = new PostgresCourse(binaries, PostgresCourse.Link.PLAIN);
    }

    void run(Set<Part> parts) {
        // One round of a race is too short for a JVM to compile a replicator, which in use runs for months.
        List<Peer<PostgresDatabase>> compiled =
                all.stream().filter(peer -> !peer.processes().isEmpty()).toList();
        new Race(race.rounds(), (round, lap) -> {})
                .drain(plain, Oltp.of(Dialect.POSTGRES, size).atScale(1), compiled);
        parts.stream().filter(part -> part != Part.IDLE).sorted().forEach(this::run);
        Meter.peakMegabytes(Map.of("agent", installation.agent().process()))
                .values()
                .forEach(peak -> results.add("The agent's peak resident memory", peak, Unit.MEGABYTES, MEMORY));
        if (parts.contains(Part.IDLE)) {
            run(Part.IDLE);
        }
    }

    private void run(Part part) {
        switch (part) {
            case OLTP -> add(race.drainToLimit(plain, Oltp.of(Dialect.POSTGRES, size), all), OLTP_AND_SPREAD);
            case BULK -> add(race.drainToLimit(plain, Orders.bulk(Dialect.POSTGRES, size), all), BULK);
            case SPREAD -> add(race.drainToLimit(plain, Orders.spread(Dialect.POSTGRES, size), all), OLTP_AND_SPREAD);
            case LOAD -> load();
            case DELETES -> other(Orders.deletes(Dialect.POSTGRES, size, race.rounds() + 1));
            case INDEXES -> other(Orders.indexes(Dialect.POSTGRES, size));
            case LARGE -> other(new LargeValues(size));
            case TABLES -> other(new ManyTables(size));
            case GROWTH -> growth();
            case LATENCY -> latency();
            case TLS -> over(PostgresCourse.Link.TLS);
            case DISTANT -> over(PostgresCourse.Link.DISTANT);
            case MYSQL -> mysql();
            case IDLE -> idle();
        }
    }

    private void load() {
        List<Peer<PostgresDatabase>> peers = new ArrayList<>(all);
        peers.add(new BareCopy());
        add(race.load(plain, Orders.load(Dialect.POSTGRES, size), peers), LOAD);
    }

    private void other(Workload workload) {
        add(race.drainToLimit(plain, workload, two), OTHER);
    }

    private void over(PostgresCourse.Link link) {
        try (PostgresCourse course = new PostgresCourse(binaries, link)) {
            add(race.drain(course, Oltp.of(Dialect.POSTGRES, size), two), null);
        }
    }

    private void mysql() {
        List<Peer<MysqlDatabase>> peers = List.of(new TailracePeer<>(installation), new ReplicaPeer());
        try (MysqlCourse course = new MysqlCourse()) {
            Stream.of(
                            Oltp.of(Dialect.MYSQL, size),
                            Orders.bulk(Dialect.MYSQL, size),
                            Orders.spread(Dialect.MYSQL, size))
                    .forEach(workload -> add(race.drain(course, workload, peers), MYSQL));
        }
    }

    private void growth() {
        Oltp workload = Oltp.of(Dialect.POSTGRES, size);
        Lap once = race.drain(plain, workload, List.of(tailrace)).tailrace();
        Heat longer = new Race(1, race.progress()).drain(plain, workload.times(GROWTH), two);
        Lap more = longer.tailrace();
        String measure = "oltp at " + GROWTH + " times the backlog: ";
        results.add(measure + "against the subscription", longer.ratioTo(longer.own()), Unit.TIMES, null);
        results.add(measure + "time", more.seconds() / once.seconds(), Unit.TIMES, null);
        Double before = once.peakMegabytes().get("agent");
        Double after = more.peakMegabytes().get("agent");
        if (before != null && after != null) {
            results.add(measure + "the agent's peak", after / before, Unit.TIMES, null);
        }
    }

    private void latency() {
        Latency latency = new Latency(Duration.ofMillis(size.of(20_000)));
        for (Peer<PostgresDatabase> peer : two) {
            Latency.Delays delays = latency.of(plain, peer);
            Samples millis = delays.millis();
            String measure = "Commit to visible at " + delays.perSecond() + " tx/s, " + peer.name();
            results.add(measure + ", p50", millis.median(), Unit.MILLISECONDS, null);
            results.add(
                    measure + ", p99",
                    millis.percentile(99),
                    Unit.MILLISECONDS,
                    peer.equals(tailrace) ? LATENCY : null);
        }
    }

    private void idle() {
        int pipelines = Math.toIntExact(size.of(50));
        Idling idling = new Idling(installation, plain, pipelines);
        idling.percentOfCore(Duration.ofMillis(size.of(60_000)))
                .forEach((process, percent) -> results.add(
                        pipelines + " idle pipelines, of a core: " + process,
                        percent,
                        Unit.PERCENT,
                        process.equals("agent") ? IDLE : null));
        results.add(
                "`tailrace pipeline list`",
                idling.listing(Math.toIntExact(size.of(15))).median(),
                Unit.SECONDS,
                LISTING);
    }

    private void add(Heat heat, @Nullable Bar againstOwn) {
        results.add(heat);
        Lap own = heat.own();
        results.add(heat.title() + ", against the " + own.peer(), heat.ratioTo(own), Unit.TIMES, againstOwn);
        heat.laps().stream()
                .filter(lap -> lap.peer().equals(DebeziumPeer.NAME))
                .forEach(lap ->
                        results.add(heat.title() + ", against Debezium", heat.ratioTo(lap), Unit.TIMES, DEBEZIUM));
    }
}
