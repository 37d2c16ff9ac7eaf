package dev.tailrace.installers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.appliance.Appliance;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.users.NewUser;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.PinnedJoinCode;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Invitation;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.client.enrolment.Membership;
import dev.tailrace.client.enrolment.Renewal;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenewalIT {
    @Test
    void aMemberRenewsItsCertificateAfterAThirdOfItsLifeAndKeepsItsFingerprint(@TempDir Path root) throws Exception {
        var age = new AtomicReference<>(Duration.ofDays(300));
        InstantSource clock = () -> Instant.now().minus(age.get());
        var admin = new NewUser("admin@example.com", new Secret("a password"));
        Path data = root.resolve("appliance");
        Appliance.init(data, admin, List.of(), clock);
        try (Appliance appliance = Appliance.start(new Appliance.Settings(
                        data, new ListenAddress(Machine.LOOPBACK, 0), List.of(), List.of(), Set::of, clock));
                MemberFolder folder =
                        MemberFolder.open(Member.BROKER, root.resolve("broker"), List.of(), file -> false)) {
            ApplianceAddress address = ApplianceAddress.parse("https://" + appliance.address());
            X509Certificate ca = Certificates.fromPem(Files.readString(data.resolve("ca.pem")), "ca.pem");
            Secret token = ApplianceClient.anonymous(address, ca, Proxies.NONE)
                    .call(Routes.SIGN_IN, new SignIn(admin.email(), admin.password()))
                    .token();
            Secret code = ApplianceClient.forUser(address, ca, Proxies.NONE, token)
                    .call(BrokerRoutes.CREATE_JOIN_CODE)
                    .code();
            var membership = new Membership(
                    folder,
                    new Invitation(address, PinnedJoinCode.parse(code.reveal()), "db"),
                    Host.current(),
                    Proxies.NONE,
                    Duration.ZERO);
            Identity first = membership.identity();
            age.set(Duration.ZERO);

            try (Renewal line = new Renewal(folder, first, Proxies.NONE, Clock.systemUTC())) {
                await().atMost(Waiting.PATIENCE)
                        .until(() -> !membership.identity().certificate().equals(first.certificate()));
            }

            Identity renewed = membership.identity();
            assertThat(renewed.certificate().getNotAfter().toInstant())
                    .isAfter(Instant.now().plus(Duration.ofDays(720)));
            assertThat(renewed.fingerprint()).isEqualTo(first.fingerprint());
            assertThat(renewed.connect(Proxies.NONE)
                            .call(UpkeepRoutes.RENEW_BROKER)
                            .certificate())
                    .isNotEmpty();
        }
    }
}
