package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.http.OpenApi;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AccessTest extends RunningAppliance {
    @Test
    void onlyFiveRoutesAreOpenToAnyone() {
        assertThat(routes(Route.Access.ANYONE))
                .containsExactlyInAnyOrder(
                        Routes.HEALTH, Routes.SIGN_IN, Routes.ENROL, BrokerRoutes.ENROL, OpenApi.ROUTE);
    }

    @Test
    void everyRouteForUsersRefusesAllButALiveToken() {
        Client agent = agent("edge").client;
        Client ended = stranger.withToken(stranger.call(Routes.SIGN_IN, new SignIn(ADMIN, ADMIN_PASSWORD))
                .token()
                .reveal());
        ended.call(Routes.SIGN_OUT);
        List<Client> callers = List.of(
                stranger,
                agent,
                ended,
                stranger.withToken("made-up"),
                stranger.withToken(joinCode().reveal()));

        assertThat(routes(Route.Access.USER))
                .isNotEmpty()
                .allSatisfy(route ->
                        callers.forEach(caller -> assertRefused(caller, route, 401, ApplianceFault.NOT_SIGNED_IN)));
    }

    @Test
    void everyRouteForAgentsRefusesAllButAnApprovedAgent() {
        Client pending = pendingAgent("pending").client;
        Client revoked = agent("revoked").client;
        Client removed = agent("removed").client;
        admin.on(Routes.REVOKE_AGENT, "revoked");
        admin.on(Routes.REMOVE_AGENT, "removed");

        assertThat(routes(Route.Access.AGENT)).isNotEmpty().allSatisfy(route -> {
            assertRefused(stranger, route, 403, ApplianceFault.AGENT_CERTIFICATE_MISSING);
            assertRefused(admin, route, 403, ApplianceFault.AGENT_CERTIFICATE_MISSING);
            assertRefused(revoked, route, 403, ApplianceFault.AGENT_REVOKED);
            assertRefused(removed, route, 403, ApplianceFault.AGENT_REVOKED);
            // A pending agent's poll waits before it is refused, which AgentsTest covers.
            if (!route.equals(Routes.POLL_WORK)) {
                assertRefused(pending, route, 403, ApplianceFault.AGENT_NOT_APPROVED);
            }
        });
    }

    @Test
    void anAgentSeesReportsOnAndFinishesOnlyWhatIsItsOwn() {
        ScriptedAgent edge = streaming();
        ScriptedAgent other = agent("other");
        Assignment assignment = edge.assignment();

        other.report(new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.FAILED,
                null,
                null,
                null,
                List.of(new LogEntry(now.get(), LogEntry.Level.ERROR, "forged"))));
        assertThat(status().state()).isEqualTo(PipelineState.STREAMING);
        assertThat(admin.on(Routes.PIPELINE_LOG, "copy").entries())
                .extracting(LogEntry::message)
                .doesNotContain("forged");

        CompletableFuture<PipelinePlan> plan = admin.begin(Routes.PLAN_PIPELINE, "copy", new Empty());
        JobOrder order = edge.awaitJob();
        assertThat(other.poll()).satisfies(work -> {
            assertThat(work.assignments()).isEmpty();
            assertThat(work.jobs()).isEmpty();
        });
        other.finish(order, Samples.plan(List.of(), List.of(), 666));
        edge.finish(order, Samples.plan(List.of(), List.of(), 7));
        assertThat(Client.result(plan).targets().get(0).epoch()).isEqualTo(7);
    }

    @Test
    void aDatabasePasswordGoesToItsAgentAndNowhereElse() throws IOException {
        ScriptedAgent edge = streaming();

        assertThat(edge.assignment().pipeline().source().password().reveal()).isEqualTo(Samples.PASSWORD);
        assertThat(routes(Route.Access.USER))
                .filteredOn(route -> route.method() == Route.Method.GET)
                .isNotEmpty()
                .allSatisfy(route -> {
                    var answer = admin.send(route, "copy", "");
                    assertThat(answer.statusCode()).isEqualTo(200);
                    assertThat(answer.body()).doesNotContain(Samples.PASSWORD);
                });
        String code = joinCode().reveal();
        assertThat(closedFolderContent())
                .contains("shop.example.com", "$argon2id$")
                .doesNotContain(Samples.PASSWORD, ADMIN_PASSWORD.reveal(), token, code);
    }

    private List<Route<?, ?>> routes(Route.Access access) {
        return appliance.routes().stream()
                .filter(route -> route.access() == access)
                .toList();
    }

    private static void assertRefused(Client caller, Route<?, ?> route, int status, ApplianceFault code) {
        var answer = caller.send(route, "edge", "{}");
        assertThat(answer.statusCode()).as(route.id()).isEqualTo(status);
        assertThat(Client.read(answer, Fault.class).code()).as(route.id()).isEqualTo(code.name());
    }
}
