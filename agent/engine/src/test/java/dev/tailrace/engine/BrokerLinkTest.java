package dev.tailrace.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Evidence;
import dev.tailrace.api.engines.Mode;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.spi.Connector;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.target.Target;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the engine does with a link to a broker, seen through a source that does nothing but list a folder. */
class BrokerLinkTest {
    private static final ConnectionSpec SHOP = new ConnectionSpec("shop", "lister", Map.of(), null, null);
    private static final PipelineSpec.SourceSpec SOURCE = new PipelineSpec.SourceSpec("shop", null, null, "/logs");
    private static final BrokerLink.Missing REVOKED =
            new BrokerLink.Missing(BrokerFault.BROKER_REVOKED.fault("Revoked."));

    private final Lister lister = new Lister();
    private Engine engine;

    @BeforeEach
    void start(@TempDir Path folder) {
        Connectors connectors = new Connectors(List.of(lister))
                .through(broker -> new UnservedFiles(BrokerFault.BROKER_UNTRUSTED.fault(broker.address())));
        engine = new Engine(
                folder, new SecretKeySpec(new byte[32], "AES"), connectors, ConnectionSpec::password, () -> {});
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    @Test
    void aTestWithoutABrokerFailsOnceAndSaysWhichFolderWasWanted() {
        var result =
                (JobResult.Checked) engine.run(new Job.TestConnection(SHOP, List.of(Role.SOURCE), SOURCE, REVOKED));

        assertThat(result.checks()).map(Check::fault).containsExactly(REVOKED.fault());
        assertThat(result.logFolder()).isEqualTo("/logs");
    }

    @Test
    void aPlanWithoutABrokerIsBlocked() {
        var result = (JobResult.Planned) engine.run(new Job.Plan(pipeline(REVOKED)));

        assertThat(result.plan().problems()).containsExactly(Check.failed("Log broker", REVOKED.fault()));
    }

    @Test
    void aNewLinkReachesAPipelineWithoutANewCommand() {
        assignAndAwait(REVOKED, "Revoked.");
        assignAndAwait(new BrokerLink.Pinned("db1", "first:7003", "AB"), "first:7003");
        assignAndAwait(new BrokerLink.Pinned("db1", "second:7003", "AB"), "second:7003");
    }

    /** A SQL Server database has one agent for all that read its log files. */
    @Test
    void aRelayedSourceIsToldOfTheAgentThatReadsIt() {
        PipelineSpec spec = new PipelineSpec("copy", "far", SOURCE.on("edge"), List.of(), List.of(), null, null);

        engine.surroundings()
                .databases()
                .source(new ResolvedPipeline("0123456789abcdef", spec, SHOP, List.of()))
                .close();

        assertThat(lister.agent).isEqualTo("edge");
    }

    private void assignAndAwait(BrokerLink link, String message) {
        engine.assign(List.of(new Assignment(pipeline(link), Assignment.Goal.RUN, 1, 1, 1, List.of(), false)));
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(engine.report().get(0).fault())
                        .isNotNull()
                        .extracting(Fault::message)
                        .isEqualTo(message));
    }

    private static ResolvedPipeline pipeline(BrokerLink link) {
        return new ResolvedPipeline(
                "0123456789abcdef",
                new PipelineSpec("copy", "edge", SOURCE, List.of(), List.of(), null, null),
                SHOP,
                List.of(),
                link);
    }

    private static final class Lister implements Connector {
        private volatile String agent = "";

        @Override
        public EngineDescriptor descriptor() {
            return new EngineDescriptor(
                    "lister",
                    "Lister",
                    List.of(),
                    List.of(),
                    List.of(new Mode(Role.SOURCE, "files", Evidence.LIVE, "", true)));
        }

        @Override
        public Source source(Endpoint endpoint, SourceSettings settings) {
            agent = settings.agent();
            return (Source) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Source.class},
                    (proxy, method, arguments) -> switch (method.getName()) {
                        case "close" -> null;
                        case "statementsSent" -> 0L;
                        default -> settings.logFiles().list(settings.logPath());
                    });
        }

        @Override
        public Target target(Endpoint endpoint) {
            throw new UnsupportedOperationException();
        }
    }
}
