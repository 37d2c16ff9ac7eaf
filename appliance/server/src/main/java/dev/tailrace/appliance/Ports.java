package dev.tailrace.appliance;

import dev.tailrace.appliance.certificates.CertificateAuthority;
import dev.tailrace.appliance.certificates.ConsoleCertificate;
import dev.tailrace.appliance.certificates.ServerCertificate;
import dev.tailrace.appliance.http.HttpsServer;
import dev.tailrace.appliance.http.ListenAddress;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The port for everyone, and perhaps one more for people under an operator's own certificate. Each keeps its certificate fresh. */
final class Ports {
    private final CertificateAuthority authority;
    private final ServerCertificate own;
    private final HttpsServer.Port main;
    private final @Nullable Console console;

    private record Console(ConsoleCertificate certificate, HttpsServer.Port port) {}

    Ports(HttpsServer server, CertificateAuthority authority, List<String> givenNames, Appliance.Settings settings) {
        this.authority = authority;
        Appliance.ConsolePort wanted = settings.console();
        if (wanted == null) {
            console = null;
        } else {
            var certificate = new ConsoleCertificate(wanted.chain(), wanted.key());
            console = new Console(certificate, server.open(wanted.listen(), certificate.identity(), null));
        }
        own = new ServerCertificate(authority, givenNames, () -> changingNames(settings), settings.clock());
        main = server.open(settings.listen(), own.issue(), authority.certificate());
    }

    ListenAddress address() {
        return main.address();
    }

    Optional<ListenAddress> consoleAddress() {
        return Optional.ofNullable(console).map(each -> each.port().address());
    }

    /** When each certificate that does not renew itself ends, by its subject. */
    Map<String, Instant> expiries() {
        Map<String, Instant> ends = new TreeMap<>();
        ends.put("the appliance's CA", authority.certificate().getNotAfter().toInstant());
        if (console != null) {
            ends.put("the console's port", console.certificate().validUntil());
        }
        return ends;
    }

    void renew() {
        if (console != null && console.certificate().reload()) {
            console.port().present(console.certificate().identity());
        }
        if (own.isDue()) {
            main.present(own.issue());
        }
    }

    private Set<String> changingNames(Appliance.Settings settings) {
        Set<String> names = new HashSet<>(settings.machineNames().get());
        if (console != null) {
            names.addAll(console.certificate().names());
        }
        return names;
    }
}
