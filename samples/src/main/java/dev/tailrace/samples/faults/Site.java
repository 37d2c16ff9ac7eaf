package dev.tailrace.samples.faults;

import static java.util.Objects.requireNonNull;

import dev.tailrace.client.ApplianceClient;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.testkit.machine.Freeze;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import dev.tailrace.testkit.sql.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Four database servers and the product, with a proxy before all that the agent dials, and the means to strike each. */
final class Site {
    private record Node(
            Supplier<Optional<ProcessHandle>> process, Runnable kill, Runnable start, Supplier<String> log) {}

    private final Map<Victim, Node> nodes = Collections.synchronizedMap(new EnumMap<>(Victim.class));
    private final Map<Victim, TcpProxy> proxies = Collections.synchronizedMap(new EnumMap<>(Victim.class));
    private final Map<Victim, Function<String, Database>> makers =
            Collections.synchronizedMap(new EnumMap<>(Victim.class));
    private final Installation tailrace;
    private final @Nullable Pair pair;
    private final String description;

    /** Each engine is met once with TLS and once without. */
    Site(MysqlRelease release, boolean withStandby) {
        var postgresSource =
                Background.supply(() -> PostgresServer.builder().durable().tls().start());
        var postgresTarget =
                Background.supply(() -> PostgresServer.builder().durable().start());
        var mysqlSource =
                Background.supply(() -> MysqlServer.builder(release).durable().start());
        var mysqlTarget = Background.supply(
                () -> MysqlServer.builder(release).durable().tls().start());
        tailrace = Installation.start(product -> {
            proxies.put(Victim.APPLIANCE, TcpProxy.to(product.port()));
            return product.startAgent(Installation.AGENT, proxy(Victim.APPLIANCE));
        });
        pair = withStandby ? new Pair(tailrace, proxy(Victim.APPLIANCE)) : null;
        if (pair == null) {
            add(Victim.AGENT, tailrace.agent(), () -> {});
        } else {
            add(pair);
        }
        add(Victim.APPLIANCE, product().appliance(), product()::awaitAppliance);
        add(Victim.POSTGRES_SOURCE, Background.join(postgresSource));
        add(Victim.POSTGRES_TARGET, Background.join(postgresTarget));
        add(Victim.MYSQL_SOURCE, Background.join(mysqlSource));
        add(Victim.MYSQL_TARGET, Background.join(mysqlTarget));
        description = "PostgreSQL " + Background.join(postgresSource).version() + " and " + release;
    }

    Product product() {
        return tailrace.product();
    }

    /** It goes straight to the appliance. */
    ApplianceClient api() {
        return tailrace.api();
    }

    /** A new database, by its server's own address. */
    Database newDatabase(Victim server, String name) {
        return requireNonNull(makers.get(server)).apply(name);
    }

    TcpProxy proxy(Victim victim) {
        return requireNonNull(proxies.get(victim));
    }

    /** Null without a standby. */
    @Nullable
    Pair pair() {
        return pair;
    }

    /** Returns once the fault is over, and a server that it killed answers again. */
    void strike(Strike strike) {
        Node node = requireNonNull(nodes.get(strike.victim()));
        Waiting.sleep(strike.delay());
        switch (strike.kind()) {
            case KILL -> {
                living(strike.victim());
                node.kill().run();
                outlast(strike);
                node.start().run();
            }
            case FREEZE, LONG_FREEZE -> {
                try (Freeze frozen = Freeze.of(living(strike.victim()))) {
                    outlast(strike);
                }
            }
            case CUT -> proxy(strike.victim()).cut();
            case CUT_MID_MESSAGE -> proxy(strike.victim()).cutAfter(strike.bytes());
            case BLACK_HOLE, SILENT_BLACK_HOLE -> {
                TcpProxy proxy = proxy(strike.victim());
                proxy.blackHole();
                Waiting.sleep(strike.length());
                proxy.mend();
                if (strike.kind() == Strike.Kind.BLACK_HOLE) {
                    proxy.resetLostClients();
                }
            }
        }
    }

    /** Whether a cut in mid-message still waits for its bytes. */
    boolean isAboutToCut() {
        return proxies.values().stream().anyMatch(TcpProxy::isAboutToCut);
    }

    /** Between rounds, none may be gone. */
    void checkAllLive() {
        List.of(Victim.values()).forEach(this::living);
    }

    /** Writes each process's log into a new folder that outlasts the run. */
    Path keepLogs() throws IOException {
        Path folder = Machine.temporaryFolder("tailrace-fault-run-logs-");
        for (Map.Entry<Victim, Node> node : nodes.entrySet()) {
            String name = node.getKey().name().toLowerCase(Locale.ROOT) + ".log";
            Files.writeString(folder.resolve(name), node.getValue().log().get());
        }
        return folder;
    }

    @Override
    public String toString() {
        return description;
    }

    private void outlast(Strike strike) {
        if (pair != null && strike.victim() == Victim.AGENT) {
            pair.awaitTakeover();
        }
        Waiting.sleep(strike.length());
    }

    private void add(Pair agents) {
        nodes.put(
                Victim.AGENT,
                new Node(
                        () -> Optional.of(agents.primary().process()).filter(ProcessHandle::isAlive),
                        () -> agents.primary().kill(),
                        () -> agents.primary().start(),
                        agents::log));
    }

    private ProcessHandle living(Victim victim) {
        return requireNonNull(nodes.get(victim))
                .process()
                .get()
                .orElseThrow(() -> new Violation("The " + victim + " has ended by itself."));
    }

    private void add(Victim victim, Daemon daemon, Runnable awaitReady) {
        Runnable start = () -> {
            daemon.start();
            awaitReady.run();
        };
        nodes.put(
                victim,
                new Node(
                        () -> Optional.of(daemon.process()).filter(ProcessHandle::isAlive),
                        daemon::kill,
                        start,
                        daemon::log));
    }

    private void add(Victim victim, PostgresServer server) {
        nodes.put(victim, new Node(server::process, server::kill, server::start, server::log));
        proxies.put(victim, TcpProxy.to(server.port()));
        makers.put(victim, server::newDatabase);
    }

    private void add(Victim victim, MysqlServer server) {
        nodes.put(victim, new Node(server::process, server::crash, server::start, server::log));
        proxies.put(victim, TcpProxy.to(server.port()));
        makers.put(victim, server::newDatabase);
    }
}
