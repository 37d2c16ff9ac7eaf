package dev.tailrace.cli;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceCa;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.PinnedJoinCode;
import dev.tailrace.client.Proxies;
import java.io.StringWriter;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** An agent or a broker that joins an appliance, and does nothing else. */
final class Newcomer {
    private Newcomer() {}

    static void enrol(String url, Route<EnrolmentRequest, Enrolment> route, String name, String printedCode)
            throws Exception {
        PinnedJoinCode code = PinnedJoinCode.parse(printedCode);
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair key = generator.generateKeyPair();
        StringWriter request = new StringWriter();
        try (JcaPEMWriter pem = new JcaPEMWriter(request)) {
            pem.writeObject(new JcaPKCS10CertificationRequestBuilder(new X500Principal("CN=" + name), key.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(key.getPrivate())));
        }
        ApplianceAddress address = ApplianceAddress.parse(url);
        ApplianceClient client = ApplianceClient.anonymous(
                address, ApplianceCa.pinned(address, Proxies.NONE, code.caFingerprint()), Proxies.NONE);
        String release = client.call(Routes.HEALTH).version();
        client.call(route, new EnrolmentRequest(code.code(), name, "host", release, request.toString()));
    }
}
