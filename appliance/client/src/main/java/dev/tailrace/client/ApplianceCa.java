package dev.tailrace.client;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/** Learns an appliance's CA from the chain that it presents. The handshake is broken off there, so nothing is sent. */
public final class ApplianceCa {
    private ApplianceCa() {}

    /** The CA with this fingerprint, such as a join code pins. */
    public static X509Certificate pinned(ApplianceAddress address, Proxies proxies, String fingerprint) {
        List<X509Certificate> chain = presented(address, proxies);
        return chain.stream()
                .filter(certificate -> Certificates.fingerprint(certificate).equals(fingerprint))
                .findFirst()
                .orElseThrow(() -> new FaultException(ServerCheck.untrusted(address, chain.get(0))));
    }

    /** The CA that the server claims. It proves nothing until a person has confirmed its fingerprint. */
    public static X509Certificate unconfirmed(ApplianceAddress address, Proxies proxies) {
        List<X509Certificate> chain = presented(address, proxies);
        X509Certificate last = chain.get(chain.size() - 1);
        if (chain.size() < 2 || !last.getSubjectX500Principal().equals(last.getIssuerX500Principal())) {
            throw ClientFault.NOT_AN_APPLIANCE.exception(
                    address + " presented a certificate issued by \""
                            + chain.get(0).getIssuerX500Principal().getName()
                            + "\" without the CA that an appliance sends. It is another kind of server, or a proxy is"
                            + " presenting its own certificate.",
                    "If the port has a certificate of your own, give the CA that signed it. Otherwise check the address, and exempt the appliance from TLS inspection.");
        }
        return last;
    }

    private static List<X509Certificate> presented(ApplianceAddress address, Proxies proxies) {
        List<X509Certificate> seen = new ArrayList<>();
        ServerCheck onlooker = new ServerCheck() {
            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
                    throws CertificateException {
                seen.addAll(List.of(chain));
                throw new Refusal(untrusted(address, chain[0]));
            }
        };
        try (Transport transport = new Transport(address, proxies, onlooker, null)) {
            transport.handshake();
        } catch (FaultException e) {
            if (seen.isEmpty()) {
                throw e;
            }
        }
        return seen;
    }
}
