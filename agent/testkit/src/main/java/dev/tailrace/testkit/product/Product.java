package dev.tailrace.testkit.product;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.PinnedJoinCode;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Invitation;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.client.enrolment.Membership;
import dev.tailrace.testkit.machine.Exit;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.sql.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * An appliance on loopback, a CLI that is signed in to it, and agents and brokers, all run through a distribution's launchers. Data,
 * the CLI's sign-in and the logs stay in the folder that it is given.
 */
public final class Product implements AutoCloseable {
    public static final String ADMIN = "admin@example.com";

    private static final Duration COMMAND_LIMIT = Duration.ofMinutes(15);

    /** For each daemon but an agent that is given options of its own. The build sets it, to spend less on compiling. */
    private static final String JAVA_OPTIONS = System.getenv().getOrDefault("TAILRACE_TEST_JAVA_OPTS", "");

    private final Path distribution;
    private final Path folder;
    private final int port = Machine.freePort();
    private final String address = Machine.LOOPBACK + ":" + port;
    private final String password = UUID.randomUUID().toString();
    private final List<Daemon> members = new CopyOnWriteArrayList<>();
    private final Daemon appliance;

    private Product(Path distribution, Path folder) throws IOException {
        this.distribution = distribution.toAbsolutePath().normalize();
        this.folder = folder.toAbsolutePath();
        Files.createDirectories(folder.resolve("logs"));
        String data = applianceFolder().toString();
        runFirst("tailrace-appliance", "init", "--data-dir", data, "--admin", ADMIN, "--password-stdin");
        ProcessBuilder run = command("tailrace-appliance", "run", "--data-dir", data, "--listen", address);
        appliance = new Daemon(run, run, applianceFolder(), logFile("appliance"));
    }

    /** Initialises and starts an appliance, and signs in. */
    public static Product start(Path distribution, Path folder) {
        Product product;
        try {
            product = new Product(distribution, folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            product.awaitAppliance();
            product.run(
                            "tailrace",
                            product.password + "\n",
                            "login",
                            product.url(),
                            "--user",
                            ADMIN,
                            "--password-stdin",
                            "--ca",
                            product.caFile().toString())
                    .succeeded();
            return product;
        } catch (RuntimeException e) {
            product.close();
            throw e;
        }
    }

    public int port() {
        return port;
    }

    public String url() {
        return "https://" + address;
    }

    /** The password of {@link #ADMIN}. */
    public String password() {
        return password;
    }

    public Path caFile() {
        return applianceFolder().resolve("ca.pem");
    }

    /** The value of {@code TAILRACE_CONFIG_DIR} under which the CLI is signed in. */
    public Path configFolder() {
        return folder.resolve("cli");
    }

    public Path launcher(String program) {
        return distribution.resolve("bin").resolve(Machine.WINDOWS ? program + ".cmd" : program);
    }

    public Daemon appliance() {
        return appliance;
    }

    /** Waits until the appliance answers, as after {@link Daemon#start}. */
    public void awaitAppliance() {
        appliance.await("an answer to /healthz", new HealthProbe(url(), caFile())::isReady);
    }

    /** Runs the CLI, whatever comes of it. */
    public Exit cli(String... arguments) {
        return run("tailrace", "", arguments);
    }

    /** Runs any launcher to its end, with {@code input} on its standard input. */
    public Exit run(String program, String input, String... arguments) {
        return run(command(program, arguments), input);
    }

    /** The same, with variables instead of input. */
    public Exit run(String program, Map<String, String> variables, String... arguments) {
        ProcessBuilder command = command(program, arguments);
        command.environment().putAll(variables);
        return run(command, "");
    }

    /** A program's first command, which reads the password. A benchmark leaves the JVM's options alone. */
    private void runFirst(String program, String... arguments) {
        if (JAVA_OPTIONS.isEmpty()) {
            run(program, password + "\n", arguments).succeeded();
            return;
        }
        ClassArchives.record(launcher(program), options -> {
            ProcessBuilder command = command(program, arguments);
            command.environment().merge("TAILRACE_JAVA_OPTS", options, String::concat);
            run(command, password + "\n").succeeded();
        });
    }

    private Exit run(ProcessBuilder command, String input) {
        Exit exit = Exit.of(command, input, COMMAND_LIMIT);
        try {
            Files.writeString(logFile("commands"), exit + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return exit;
    }

    /** Starts an agent with default settings, and approves it. */
    public Daemon startAgent(String name) {
        return startAgent(name, "", Map.of());
    }

    /** Starts an agent, approves it, and waits until it is online. */
    public Daemon startAgent(String name, String javaOptions, Map<String, String> environment) {
        return approve(name, joinAgent(name, javaOptions, environment));
    }

    /** Starts and approves an agent that reaches the appliance only through a proxy to its {@link #port}. */
    public Daemon startAgent(String name, TcpProxy way) {
        return approve(name, joinAgent(name, "https://" + Machine.LOOPBACK + ":" + way.port(), "", Map.of()));
    }

    /** Starts and approves an agent whose relay port, once it has an address, is this one on loopback. */
    public Daemon startApplyAgent(String name, int relayPort) {
        return approve(
                name, joinAgent(name, url(), "", Map.of(), "--relay-listen", Machine.LOOPBACK + ":" + relayPort));
    }

    private Daemon approve(String name, Daemon agent) {
        agent.await("its request to join", () -> cli("agent", "approve", name).code() == 0);
        agent.await("its first report", () -> isOnline(name));
        return agent;
    }

    /** Starts an agent with a new join code, and leaves it unapproved. */
    public Daemon joinAgent(String name, String javaOptions, Map<String, String> environment) {
        return joinAgent(name, url(), javaOptions, environment);
    }

    private Daemon joinAgent(
            String name, String url, String javaOptions, Map<String, String> environment, String... options) {
        String code = cli("agent", "join-code").succeeded().out().strip();
        Path data = folder.resolve("agent-" + name);
        ProcessBuilder first = command(
                "tailrace-agent",
                "run",
                "--data-dir",
                data.toString(),
                "--appliance",
                url,
                "--join-code",
                code,
                "--name",
                name);
        first.command().addAll(List.of(options));
        ProcessBuilder again = command("tailrace-agent", "run", "--data-dir", data.toString());
        for (ProcessBuilder command : List.of(first, again)) {
            if (!javaOptions.isEmpty()) {
                command.environment().put("TAILRACE_JAVA_OPTS", javaOptions);
            }
            command.environment().putAll(environment);
        }
        Daemon agent = new Daemon(first, again, data, logFile("agent-" + name));
        members.add(agent);
        return agent;
    }

    /** Joins and approves an agent that does not run, for a caller that wants its certificate. */
    public Identity enrolAgent(String name) throws InterruptedException {
        PinnedJoinCode code =
                PinnedJoinCode.parse(cli("agent", "join-code").succeeded().out());
        try (MemberFolder data =
                MemberFolder.open(Member.AGENT, folder.resolve("agent-" + name), List.of(), file -> false)) {
            Invitation invitation = new Invitation(ApplianceAddress.parse(url()), code, name);
            Identity identity =
                    new Membership(data, invitation, Host.current(), Proxies.NONE, Waiting.PATIENCE).identity();
            cli("agent", "approve", name).succeeded();
            return identity;
        }
    }

    /** Starts a broker, approves it, and waits until it listens. Agents find it for any source on this machine. */
    public Daemon startBroker(String name, Path served) {
        Daemon broker = joinBroker(name, served);
        broker.await("its request to join", () -> cli("broker", "approve", name).code() == 0);
        broker.await("its readiness", () -> broker(name).path("state").asText().equals("listening"));
        return broker;
    }

    /** Starts a broker with a new join code, and leaves it unapproved. It keeps its port on loopback over restarts. */
    public Daemon joinBroker(String name, Path served) {
        Path data = folder.resolve("broker-" + name);
        ProcessBuilder first = command(
                "tailrace-broker",
                "run",
                "--data-dir",
                data.toString(),
                "--appliance",
                url(),
                "--name",
                name,
                "--allow-paths",
                served.toString(),
                "--listen",
                Machine.LOOPBACK + ":" + Machine.freePort());
        first.environment()
                .put(
                        "TAILRACE_JOIN_CODE",
                        cli("broker", "join-code").succeeded().out().strip());
        Daemon broker = new Daemon(
                first,
                command("tailrace-broker", "run", "--data-dir", data.toString()),
                data,
                logFile("broker-" + name));
        members.add(broker);
        return broker;
    }

    /** Its entry in {@code broker list -o json}, or a missing node. */
    public JsonNode broker(String name) {
        return cli("broker", "list", "-o", "json").succeeded().json().findParents("fingerprint").stream()
                .filter(view -> view.path("name").asText().equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Saves this text as a pipeline file, and applies it. */
    public Exit apply(String pipelineFile) {
        try {
            Path file = Files.writeString(Files.createTempFile(folder, "pipeline-", ".yaml"), pipelineFile);
            return cli("apply", "-f", file.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates a pipeline with its two connections, {@code NAME-source} and {@code NAME-target}. */
    public void definePipeline(String name, String agent, Database source, Database target, String... tables) {
        definePipeline(name, agent, source, Map.of(), target, tables);
    }

    /** The same, with more keys for its source, such as {@code mode}. */
    public void definePipeline(
            String name,
            String agent,
            Database source,
            Map<String, String> sourceKeys,
            Database target,
            String... tables) {
        Map<String, String> from = new TreeMap<>(sourceKeys);
        from.put("connection", name + "-source");
        definePipeline(
                Map.of(
                        "name", name,
                        "agent", agent,
                        "source", from,
                        "tables", List.of(tables),
                        "targets", List.of(Map.of("connection", name + "-target"))),
                List.of(source.connectionSpec(name + "-source"), target.connectionSpec(name + "-target")));
    }

    /** Creates a pipeline from the keys that a pipeline file gives it, with the connections that it names. */
    public void definePipeline(Map<String, Object> pipeline, List<ConnectionSpec> connections) {
        try {
            List<Map<String, String>> entries = new ArrayList<>();
            for (ConnectionSpec connection : connections) {
                entries.add(entry(connection));
            }
            apply(new ObjectMapper()
                            .writerWithDefaultPrettyPrinter()
                            .writeValueAsString(Map.of("connections", entries, "pipelines", List.of(pipeline))))
                    .succeeded();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates the missing target tables and starts the load, emptying those that hold rows. */
    public void prepareAndStart(String pipeline) {
        cli("pipeline", "prepare", pipeline).succeeded();
        cli("pipeline", "start", pipeline, "--yes").succeeded();
    }

    public void awaitCaughtUp(String pipeline, Duration timeout) {
        cli("pipeline", "wait", pipeline, "--caught-up", "--timeout", timeout.toSeconds() + "s")
                .succeeded();
    }

    /** What {@code pipeline status -o json} prints. */
    public JsonNode status(String pipeline) {
        return cli("pipeline", "status", pipeline, "-o", "json").succeeded().json();
    }

    /** Ends the agents, the brokers and the appliance. The folder stays. */
    @Override
    public void close() {
        members.forEach(Daemon::close);
        appliance.close();
    }

    private boolean isOnline(String agent) {
        return cli("agent", "list", "-o", "json").succeeded().json().findParents("presence").stream()
                .anyMatch(view -> view.path("name").asText().equals(agent)
                        && view.path("presence").asText().equals("online"));
    }

    private Map<String, String> entry(ConnectionSpec connection) throws IOException {
        Map<String, String> entry = new TreeMap<>(connection.fields());
        entry.put("name", connection.name());
        entry.put("engine", connection.engine());
        Optional.ofNullable(connection.password()).ifPresent(password -> entry.put("password", password.reveal()));
        String ca = entry.get("ca");
        if (ca != null) {
            entry.put(
                    "ca",
                    Files.writeString(folder.resolve(connection.name() + "-ca.pem"), ca)
                            .toString());
        }
        return entry;
    }

    private ProcessBuilder command(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(launcher(program).toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        Map<String, String> environment = builder.environment();
        environment
                .keySet()
                .removeIf(name -> name.startsWith("TAILRACE_")
                        || name.toLowerCase(Locale.ROOT).endsWith("_proxy"));
        if (program.equals("tailrace")) {
            // Options would keep it from its own archive.
            environment.put("XDG_CACHE_HOME", ClassArchives.cache().toString());
        } else if (!JAVA_OPTIONS.isEmpty()) {
            environment.put("TAILRACE_JAVA_OPTS", JAVA_OPTIONS + ClassArchives.options(launcher(program)));
        }
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("TAILRACE_CONFIG_DIR", configFolder().toString());
        return builder;
    }

    private Path applianceFolder() {
        return folder.resolve("appliance");
    }

    private Path logFile(String name) {
        return folder.resolve("logs").resolve(name + ".log");
    }
}
