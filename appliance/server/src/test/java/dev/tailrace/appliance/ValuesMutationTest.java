package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.appliance.certificates.CertificateRequests;
import dev.tailrace.appliance.certificates.HostNames;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.users.NewUser;
import dev.tailrace.mutation.Mutations;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the appliance parses within a body that has the right shape, and on its command line. */
class ValuesMutationTest extends RunningAppliance {
    @Test
    void aConfigurationIsNeverAnErrorOfTheAppliances() {
        var shop = new ConnectionSpec(
                "shop",
                "postgres",
                Map.of("host", "db.test", "port", "5432", "encryption", "prefer"),
                "env:SHOP",
                null);
        var copy = new PipelineSpec(
                "copy",
                "edge",
                new PipelineSpec.SourceSpec("shop", "files", "db1", "/var/log"),
                List.of("public.*"),
                List.of(new PipelineSpec.TargetSpec("reporting", "sales")),
                4,
                30);
        var configuration = new Configuration(List.of(shop, Samples.connection("reporting")), List.of(copy));

        Mutations.ofText(Sql.json(new ApplyRequest(configuration, true)))
                .times(100)
                .feed(body -> {
                    var answer = admin.send(Routes.APPLY, "", body);
                    if (answer.statusCode() != 200) {
                        assertThat(answer.statusCode()).as(answer.body()).isBetween(400, 499);
                        throw new FaultException(Client.read(answer, Fault.class));
                    }
                });
    }

    @Test
    void certificateRequestsHostNamesAndEmailAddresses() {
        String request = ScriptedAgent.request(new Secret("code"), "edge", ScriptedAgent.keys(256))
                .certificateRequest();

        Mutations.of(Base64.getMimeDecoder().decode(request.replaceAll("-----.*-----", "")))
                .times(100)
                .feed(der -> CertificateRequests.provenKey("-----BEGIN CERTIFICATE REQUEST-----\n"
                        + Base64.getEncoder().encodeToString(der) + "\n-----END CERTIFICATE REQUEST-----\n"));
        Mutations.ofText(request).times(100).feed(CertificateRequests::provenKey);
        Mutations.ofText("bücher.example.com.", "*.a-b.test", "[2001:db8::1]", "192.0.2.7")
                .feed(HostNames::given);
        Mutations.ofText(ADMIN).feed(email -> new NewUser(email, ADMIN_PASSWORD));
    }
}
