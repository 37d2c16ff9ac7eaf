package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.work.Assignment;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RequestsTest extends RunningAppliance {
    @Test
    void aMalformedBodyIsRefusedByPlaceAndNeverQuoted() {
        String connection = "{'dryRun':true,'configuration':{'pipelines':[],'connections':[%s]}}";
        Map<String, String> complaints = Map.of(
                "",
                "configuration is missing",
                "null",
                "must be an object",
                "{'dryrun':true}",
                "dryrun is an unknown member; known are configuration, dryRun",
                "{'dryRun':true,'dryRun':false}",
                "repeats a member",
                "{} {}",
                "is not JSON",
                "{'password':hunter2}",
                "is not JSON",
                "[".repeat(40),
                "nests deeper than 32",
                connection.formatted("null"),
                "configuration.connections[0] must be an object",
                connection.formatted("{'name':'a','engine':'b','fields':{'port':null}}"),
                "connections[0].fields.port must be text",
                connection.formatted("{'name':'a','engine':'b','fields':{},'password':['hunter2']}"),
                "password must be text");

        assertThat(complaints).allSatisfy((body, complaint) -> {
            var answer = admin.send(Routes.APPLY, "", body.replace('\'', '"'));
            assertThat(answer.statusCode()).isEqualTo(400);
            assertThat(Client.read(answer, Fault.class).message())
                    .contains(complaint)
                    .doesNotContain("hunter2");
        });
        assertThat(admin.send(Routes.TEST_CONNECTION, "a", "{\"role\":\"SINK\"}")
                        .body())
                .contains("role must be one of source, target");
    }

    @Test
    void noRouteAnswersAnOddBodyOrNameWithAnErrorOfItsOwn() {
        for (Route<?, ?> route : appliance.routes()) {
            if (route.access().role().isPresent() && !route.equals(Routes.SIGN_OUT)) {
                for (String body : List.of(
                        "{}",
                        "[]",
                        "{\"force\":null}",
                        "{\"force\":true}",
                        "{\"emptyTargets\":true}",
                        "{\"waitMillis\":-1}")) {
                    assertThat(admin.send(route, "no%20such'%C3%A9", body).statusCode())
                            .as(route.id() + " " + body)
                            .isIn(200, 400, 404);
                }
            }
        }
    }

    @Test
    void whatIsNoRouteIsAnsweredWithAFaultToo() {
        assertFault(admin.send("GET", "/api/v2/agents", ""), 404, ApplianceFault.ROUTE_UNKNOWN);
        assertFault(admin.send("GET", "/api/v1/pipelines/a%2Fb", ""), 400, ApplianceFault.REQUEST_MALFORMED);
        var wrongMethod = admin.send("PUT", "/api/v1/session", "{}");
        assertFault(wrongMethod, 405, ApplianceFault.METHOD_NOT_ALLOWED);
        assertThat(wrongMethod.headers().firstValue("Allow")).contains("POST, DELETE, GET");
    }

    @Test
    void aNewerAgentsReportIsTakenAsFarAsItCanBeRead() {
        ScriptedAgent edge = streaming();
        Assignment assignment = edge.assignment();
        String report = """
                {"host": "h", "version": "9.0", "uptime": 3, "pipelines": [
                  {"id": "other", "command": 1, "state": "hibernating"},
                  {"id": "%s", "command": %d, "state": "degraded", "progress": {"spoolBytes": "much"}, "mood": "fine"}]}
                """.formatted(assignment.pipeline().id(), assignment.command());

        assertThat(edge.client.send(Routes.REPORT, "", report).statusCode()).isEqualTo(200);
        assertThat(status().state()).isEqualTo(PipelineState.DEGRADED);
        assertThat(admin.call(Routes.LIST_AGENTS).agents().get(0).version()).isEqualTo("9.0");
    }

    @Test
    void aProblemThatCannotBeReadIsNotDroppedFromAPlan() {
        String outcome = """
                {"id": "1", "result": {"type": "planned", "plan": {"problems": [{"subject": "", "outcome": "fatal", "detail": ""}]}}}""";

        assertFault(agent("edge").client.send(Routes.FINISH_JOB, "", outcome), 400, ApplianceFault.REQUEST_MALFORMED);
    }

    private static void assertFault(HttpResponse<String> answer, int status, ApplianceFault code) {
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(Client.read(answer, Fault.class).code()).isEqualTo(code.name());
    }
}
