package dev.tailrace.testkit.brokers;

import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.broker.client.BrokerDialer;
import dev.tailrace.broker.server.files.AllowedFolders;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.broker.server.serving.BrokerServer;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.Credentials;
import dev.tailrace.spi.source.LogFiles;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.ServerCertificate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The broker's server on loopback, with no appliance. It admits the one agent that every test's agent is. */
public final class TestBroker implements AutoCloseable {
    private static final ServerCertificate AGENT = ServerCertificate.generate();
    private static final ServerCertificate BROKER = ServerCertificate.generate();
    private static final Credentials BROKER_CREDENTIALS = credentials(BROKER);

    /** A test that starves this JVM's threads must not be taken for a broker that is gone. */
    private static final BrokerDialer DIALER = new BrokerDialer(credentials(AGENT), Duration.ofSeconds(30));

    private final Path dataFolder = Machine.temporaryFolder("tailrace-broker-");
    private final AuditLog audit = new AuditLog(dataFolder);
    private final BrokerServer server;
    private final int port;

    private TestBroker(List<String> folders) {
        server = new BrokerServer(
                BROKER_CREDENTIALS,
                new AllowedFolders(folders),
                List.of(AddressRange.parse(Machine.LOOPBACK).orElseThrow()),
                audit);
        server.admit(Map.of(Certificates.keyFingerprint(certificate(AGENT)), "agent"));
        port = server.listen(new BrokerAddress(Machine.LOOPBACK, 0)).port();
    }

    public static TestBroker serving(Path... folders) {
        return new TestBroker(Stream.of(folders).map(Path::toString).toList());
    }

    /** What the tests' agent reads a broker with. */
    public static LogFiles dial(BrokerLink.Pinned broker) {
        return DIALER.files(broker);
    }

    public int port() {
        return port;
    }

    public BrokerLink.Pinned link() {
        return linkAt(port);
    }

    /** The same broker by another port, such as that of a proxy which cuts or refuses. */
    public BrokerLink.Pinned linkAt(int otherPort) {
        return new BrokerLink.Pinned(
                "broker",
                new BrokerAddress(Machine.LOOPBACK, otherPort).toString(),
                Certificates.keyFingerprint(certificate(BROKER)));
    }

    /** Its lines so far. */
    public String auditLog() {
        return Files.exists(audit.file()) ? Machine.read(audit.file()) : "";
    }

    @Override
    public void close() {
        server.close();
        Machine.delete(dataFolder);
    }

    private static X509Certificate certificate(ServerCertificate holder) {
        return Certificates.fromPem(holder.certificate(), "the test");
    }

    private static Credentials credentials(ServerCertificate holder) {
        return new Credentials(holder.privateKey(), certificate(holder));
    }
}
