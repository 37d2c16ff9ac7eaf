package dev.tailrace.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.certificates.Certificates;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.store.Store;
import dev.tailrace.appliance.users.NewUser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a real appliance of its own on loopback, with a clock that moves only when told to. */
abstract class RunningAppliance {
    static final String ADMIN = "admin@example.com";
    static final Secret ADMIN_PASSWORD = new Secret("correct horse battery");

    @TempDir
    Path folder;

    final AtomicReference<Instant> now = new AtomicReference<>(Instant.now().truncatedTo(ChronoUnit.SECONDS));
    final Set<String> machineNames = ConcurrentHashMap.newKeySet();
    Appliance.ConsolePort console;
    Appliance appliance;
    X509Certificate authority;
    Client stranger;
    Client admin;
    String token;

    @BeforeEach
    void startAppliance() throws Exception {
        Appliance.init(folder, new NewUser(ADMIN, ADMIN_PASSWORD), List.of("Given-At-Init.example.com"), now::get);
        authority = Certificates.parse(Files.readString(folder.resolve("ca.pem")));
        appliance = Appliance.start(settings(List.of()));
        stranger = Client.of(Client.tls(authority, null, null), this::port);
        token = stranger.call(Routes.SIGN_IN, new SignIn(ADMIN, ADMIN_PASSWORD))
                .token()
                .reveal();
        admin = stranger.withToken(token);
    }

    @AfterEach
    void stopAppliance() {
        appliance.close();
    }

    Appliance.Settings settings(List<String> names) {
        return new Appliance.Settings(
                folder,
                new ListenAddress("127.0.0.1", 0),
                console,
                names,
                List.of(Samples.POSTGRES),
                "1.0.0",
                () -> machineNames,
                now::get);
    }

    void restart(String... names) {
        appliance.close();
        appliance = Appliance.start(settings(List.of(names)));
    }

    /** Restarts it, and returns what puts its store back to how it is now. */
    Runnable backUp() throws IOException {
        Path store = folder.resolve(Store.FILE);
        appliance.close();
        byte[] backup = Files.readAllBytes(store);
        restart();
        return () -> {
            appliance.close();
            try {
                Files.write(store, backup);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            restart();
        };
    }

    int port() {
        return appliance.address().port();
    }

    void pass(Duration time) {
        now.updateAndGet(instant -> instant.plus(time));
    }

    Client signIn(String email, Secret password) {
        return stranger.withToken(stranger.call(Routes.SIGN_IN, new SignIn(email, password))
                .token()
                .reveal());
    }

    /** A new user, signed in, whose password is its own. */
    Client user(String email, UserRole role) {
        Secret temporary =
                admin.call(UserRoutes.ADD, new UserRequest(email, role)).password();
        Client user = signIn(email, temporary);
        user.call(UserRoutes.CHANGE_PASSWORD, new PasswordChange(temporary, ADMIN_PASSWORD));
        return user;
    }

    Client withNewToken(Client owner, String name, UserRole role) {
        return stranger.withToken(owner.call(UserRoutes.CREATE_TOKEN, new TokenRequest(name, role, null))
                .secret()
                .reveal());
    }

    Secret joinCode() {
        return admin.call(Routes.CREATE_JOIN_CODE).code();
    }

    ScriptedAgent pendingAgent(String name) {
        KeyPair keys = ScriptedAgent.keys(256);
        Enrolment enrolment = stranger.call(Routes.ENROL, ScriptedAgent.request(joinCode(), name, keys));
        try {
            X509Certificate certificate = Certificates.parse(enrolment.certificate());
            return new ScriptedAgent(
                    certificate, Client.of(Client.tls(authority, keys.getPrivate(), certificate), this::port));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    ScriptedAgent agent(String name) {
        ScriptedAgent agent = pendingAgent(name);
        admin.on(Routes.APPROVE_AGENT, name);
        return agent;
    }

    /** An agent that stands by for another, has its connectors, and has reported. */
    ScriptedAgent standby(String name, String primary) {
        ScriptedAgent standby = agent(name);
        standby.engines = List.of(Samples.POSTGRES);
        admin.call(TopologyRoutes.PAIR, primary, new PairRequest(name, PairRequest.MIN_TAKEOVER_SECONDS));
        standby.report();
        return standby;
    }

    /** Lets time pass, in which only these agents report. */
    void beat(int seconds, ScriptedAgent... agents) {
        for (int second = 0; second < seconds; second++) {
            pass(Duration.ofSeconds(1));
            Stream.of(agents).forEach(ScriptedAgent::report);
        }
    }

    String log(String pipeline) {
        return admin.on(Routes.PIPELINE_LOG, pipeline).entries().toString();
    }

    String metrics() {
        return admin.send(AlertRoutes.METRICS, "", "").body();
    }

    ApplyResult apply(Configuration configuration) {
        return admin.call(Routes.APPLY, new ApplyRequest(configuration, false));
    }

    ApplyResult apply(ConnectionSpec... connections) {
        return apply(new Configuration(List.of(connections), List.of()));
    }

    ApplyResult apply(PipelineSpec pipeline) {
        return apply(new Configuration(List.of(), List.of(pipeline)));
    }

    PipelineStatus status() {
        return admin.on(Routes.PIPELINE_STATUS, "copy");
    }

    StartResult start(
            Route<StartRequest, StartResult> route, boolean emptyTargets, ScriptedAgent agent, JobResult plan) {
        CompletableFuture<StartResult> start = admin.begin(route, "copy", new StartRequest(emptyTargets));
        assertThat(agent.answer(plan)).isInstanceOf(Job.Plan.class);
        return Client.result(start);
    }

    /** The agent "edge", on which the pipeline of {@link Samples#shop} is streaming. */
    ScriptedAgent streaming() {
        ScriptedAgent agent = agent("edge");
        apply(Samples.shop());
        start(Routes.START_PIPELINE, false, agent, Samples.cleanPlan());
        agent.report(agent.assignment(), PipelineState.STREAMING);
        return agent;
    }

    /** Every byte in the data folder, as text to search. */
    String closedFolderContent() throws IOException {
        appliance.close();
        var content = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                content.append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return content.toString();
    }
}
