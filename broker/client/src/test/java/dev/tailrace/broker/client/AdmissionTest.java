package dev.tailrace.broker.client;

import static dev.tailrace.api.faults.Recovery.OPERATOR;
import static dev.tailrace.api.faults.Recovery.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.broker.server.files.AllowedFolders;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.broker.server.serving.BrokerServer;
import dev.tailrace.client.Certificates;
import dev.tailrace.spi.source.LogFiles;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;

class AdmissionTest extends RunningBroker {
    @Test
    void anAgentAcceptsOnlyThePinnedCertificate() {
        Fault fault = assertFault(
                BrokerFault.BROKER_UNTRUSTED,
                OPERATOR,
                () -> dial(AGENT, AGENT.fingerprint()).list(logs.toString()));

        assertThat(fault.message()).contains(AGENT.fingerprint(), BROKER.fingerprint());
    }

    @Test
    void anAgentThatIsRevokedIsCutOffAndStaysOutWhileOthersReadOn() throws IOException {
        Party other = Party.create();
        server.admit(Map.of(AGENT.fingerprint(), "edge", other.fingerprint(), "other"));
        LogFiles.Tail others = dial(other, BROKER.fingerprint()).open(logs.toString(), "log", 0);
        LogFiles.Tail tail = tail();
        assertThat(files.list(logs.toString())).hasSize(1);

        server.admit(Map.of(other.fingerprint(), "other"));
        append(new byte[3]);

        assertFault(BrokerFault.BROKER_UNREACHABLE, TRANSIENT, () -> await(tail));
        assertFault(BrokerFault.BROKER_REFUSED_AGENT, OPERATOR, () -> files.list(logs.toString()));
        assertThat(await(others)).isEqualTo(3);
    }

    @Test
    void aBrokerThatHasNotHeardOfItsApprovalServesNobody() {
        serve("127.0.0.1");

        assertFault(BrokerFault.BROKER_NOT_APPROVED, TRANSIENT, this::tail);
    }

    @Test
    void anAddressOutsideTheAllowListIsToldSo() {
        serve("192.0.2.0/24");
        server.admit(Map.of(AGENT.fingerprint(), "edge"));

        assertThat(assertFault(BrokerFault.BROKER_REFUSED_ADDRESS, OPERATOR, this::tail)
                        .message())
                .contains("which is 127.0.0.1");
    }

    @Test
    void connectionsAreLimited() {
        for (int i = 0; i < BrokerServer.MAX_CONNECTIONS; i++) {
            tail();
        }

        assertFault(BrokerFault.BROKER_BUSY, TRANSIENT, this::tail);
    }

    @Test
    void tls12IsTakenOnlyWithEcdheAndAeadAndIsWarnedOf() throws Exception {
        tail();
        assertThat(server.tlsVersion()).isEqualTo("TLSv1.3");
        assertThat(server.tlsWarning()).isEmpty();
        KeyManager[] keys = AGENT.credentials().keys();

        assertThatThrownBy(() -> greeting(keys, "TLSv1.2", "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256"))
                .isInstanceOf(IOException.class);
        assertThat(greeting(keys, "TLSv1.2", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"))
                .isEqualTo(Wire.OK);
        assertThat(server.tlsVersion()).isEqualTo("TLSv1.2");
        assertThat(server.tlsWarning().orElseThrow().message()).contains("with edge");
    }

    @Test
    void aPeerWithoutACertificateIsNotGreeted() {
        assertThatThrownBy(() -> greeting(new KeyManager[0], "TLSv1.3", "TLS_AES_128_GCM_SHA256"))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        try (BrokerServer second =
                new BrokerServer(BROKER.credentials(), new AllowedFolders(List.of()), List.of(), new AuditLog(root))) {
            assertThat(assertFault(
                                    BrokerFault.BROKER_CANNOT_LISTEN,
                                    TRANSIENT,
                                    () -> second.listen(new BrokerAddress("127.0.0.1", port)))
                            .message())
                    .contains(":" + port);
        }
    }

    private int greeting(KeyManager[] keys, String protocol, String suite)
            throws IOException, GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, new TrustManager[] {new OnlyTheBroker()}, null);
        try (SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
            socket.setEnabledProtocols(new String[] {protocol});
            socket.setEnabledCipherSuites(new String[] {suite});
            DataInputStream in = new DataInputStream(socket.getInputStream());
            assertThat(in.readUnsignedByte()).isEqualTo(Wire.VERSION);
            return in.readUnsignedByte();
        }
    }

    private static final class OnlyTheBroker implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException();
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {
            assertThat(Certificates.keyFingerprint(chain[0])).isEqualTo(BROKER.fingerprint());
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
