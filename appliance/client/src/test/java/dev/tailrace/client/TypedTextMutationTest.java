package dev.tailrace.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Durations;
import dev.tailrace.api.brokers.AddressRange;
import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.mutation.Mutations;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What people type on a command line, in a form or in the environment. */
class TypedTextMutationTest {
    @Test
    void joinCodes() {
        Mutations.ofText("tr1." + "Ab-_9".repeat(8) + "xyz." + "Zy_-0".repeat(8) + "abA")
                .feed(PinnedJoinCode::parse);
    }

    @Test
    void applianceAddresses() {
        Mutations.ofText("https://appliance.test:8443/", "192.0.2.7", "[2001:db8::1]:8443")
                .feed(text -> {
                    ApplianceAddress address = ApplianceAddress.parse(text);
                    assertThat(ApplianceAddress.parse(address.toString())).isEqualTo(address);
                });
    }

    @Test
    void proxySettings() {
        ApplianceAddress appliance = new ApplianceAddress("192.0.2.7", 8443);

        Mutations.ofText("http://me:p%40ss@proxy.test:3128", "[2001:db8::1]:80")
                .feed(text -> new Proxies(Map.of("https_proxy", text))
                        .tunnelTo(appliance)
                        .ifPresent(tunnel -> assertThat(tunnel.proxy()).isNotNull()));
        Mutations.ofText("localhost, *.corp.test,10.0.0.0/8 192.0.2.8:8443")
                .feed(text -> new Proxies(Map.of("https_proxy", "proxy.test", "no_proxy", text)).tunnelTo(appliance));
    }

    @Test
    void brokerAddresses() {
        Mutations.ofText("db1.test:7003", "192.0.2.7", "[2001:db8::1]:7003")
                .feed(text -> BrokerAddress.parse(text)
                        .ifPresent(address -> assertThat(BrokerAddress.parse(address.toString()))
                                .contains(address)));
    }

    @Test
    void addressRanges() {
        Mutations.ofText("192.0.2.0/24", "2001:db8::/32", "::ffff:192.0.2.7")
                .feed(text -> AddressRange.parse(text).ifPresent(range -> {
                    assertThat(range.contains(range.base())).isTrue();
                    assertThat(AddressRange.parse(range.toString())).contains(range);
                }));
    }

    @Test
    void durations() {
        Mutations.ofText("1h30m", "500ms", "2.5 s", "60")
                .feed(text -> Durations.parse(text)
                        .ifPresent(time -> assertThat(time.toMillis()).isNotNegative()));
    }

    @Test
    void certificates() {
        Mutations.ofText(SomeCertificate.PEM)
                .feed(text -> Certificates.fingerprint(Certificates.fromPem(text, "ca.pem")));
    }
}
