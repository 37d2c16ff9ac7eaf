package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.appliance.http.OpenApi;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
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

        assertThat(forPeople())
                .isNotEmpty()
                .allSatisfy(route ->
                        callers.forEach(caller -> assertRefused(caller, route, 401, ApplianceFault.NOT_SIGNED_IN)));
    }

    /** The lists are spelled out, so that a route is open to less than an admin only by a decision that is made here. */
    @Test
    void everyRouteAdmitsExactlyTheRolesThatItShould() {
        List<String> temporary = List.of("signOut", "whoAmI", "changePassword");
        List<String> viewer = with(temporary, """
                listEngines listAgents listBrokers listConnections listPipelines pipelineStatus exportPipeline pipelineLog
                pipelineHistory awaitCatchUp listCompares listSchemas lastCutover listAlerts metrics versionWindow
                listDownloads download listPairs listTokens createToken revokeToken""");
        List<String> operator = with(viewer, """
                apply testConnection listTables deleteConnection lookUpBroker planPipeline preparePipeline startPipeline
                reloadPipeline pausePipeline movePipeline stopPipeline archivePipeline deletePipeline startCompare
                cancelCompare listDifferences repairRows changeTables resyncTables decideSchemaChange startCutover
                cancelCutover scriptCutover acknowledgeAlert resolveAlert diagnosePipeline reviewRules startDryRun
                pauseTarget resumeTarget
                takeOver testLink reversePipeline""");
        Client newcomer = signIn(
                "new@example.com",
                admin.call(UserRoutes.ADD, new UserRequest("new@example.com", UserRole.ADMIN))
                        .password());

        assertThat(admitted(newcomer, UserFault.PASSWORD_TEMPORARY)).containsExactlyInAnyOrderElementsOf(temporary);
        assertThat(admitted(user("v@example.com", UserRole.VIEWER), UserFault.ROLE_TOO_LOW))
                .containsExactlyInAnyOrderElementsOf(viewer);
        assertThat(admitted(withNewToken(admin, "look", UserRole.VIEWER), UserFault.ROLE_TOO_LOW))
                .containsExactlyInAnyOrderElementsOf(viewer);
        assertThat(admitted(user("o@example.com", UserRole.OPERATOR), UserFault.ROLE_TOO_LOW))
                .containsExactlyInAnyOrderElementsOf(operator);
        assertThat(admitted(admin, UserFault.ROLE_TOO_LOW)).hasSameSizeAs(forPeople());
    }

    private static List<String> with(List<String> some, String more) {
        return Stream.concat(some.stream(), Stream.of(more.split("\\s+"))).toList();
    }

    /** The ids of the routes that get past the gate. Signing out comes last. */
    private List<String> admitted(Client caller, UserFault refusal) {
        return forPeople().stream()
                .sorted(Comparator.comparing(Routes.SIGN_OUT::equals))
                .filter(route -> {
                    var answer = caller.send(route, "nothing", "{}");
                    assertThat(answer.statusCode()).as(route.id()).isIn(200, 400, 403, 404);
                    if (answer.statusCode() == 403) {
                        assertThat(Client.read(answer, Fault.class).code()).isEqualTo(refusal.name());
                    }
                    return answer.statusCode() != 403;
                })
                .map(Route::id)
                .toList();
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
        assertThat(forPeople())
                .filteredOn(route -> route.method() == Route.Method.GET && !route.equals(UpkeepRoutes.DOWNLOAD))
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

    private List<Route<?, ?>> forPeople() {
        return appliance.routes().stream()
                .filter(route -> route.access().role().isPresent())
                .toList();
    }

    private List<Route<?, ?>> routes(Route.Access access) {
        return appliance.routes().stream()
                .filter(route -> route.access() == access)
                .toList();
    }

    private static void assertRefused(Client caller, Route<?, ?> route, int status, FaultCode code) {
        var answer = caller.send(route, "edge", "{}");
        assertThat(answer.statusCode()).as(route.id()).isEqualTo(status);
        assertThat(Client.read(answer, Fault.class).code()).as(route.id()).isEqualTo(code.name());
    }
}
