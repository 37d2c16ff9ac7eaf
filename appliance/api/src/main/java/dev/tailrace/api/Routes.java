package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.ADMIN;
import static dev.tailrace.api.Route.Access.AGENT;
import static dev.tailrace.api.Route.Access.ANYONE;
import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.SIGNED_IN;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.DELETE;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;
import static dev.tailrace.api.Route.Method.PUT;

import dev.tailrace.api.agents.AgentList;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.ConnectionList;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.EngineList;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineHistory;
import dev.tailrace.api.pipelines.PipelineList;
import dev.tailrace.api.pipelines.PipelineLog;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.tables.TableList;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.JobOutcome;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Every route of the API. Any answer but 200 carries a {@link Fault}. */
public final class Routes {
    private static final List<Route<?, ?>> ALL = new ArrayList<>();

    public static final Route<Empty, Health> HEALTH = add(new Route<>(
            "health", GET, "/healthz", ANYONE, Empty.class, Health.class, "Answers once the appliance is ready"));

    public static final Route<SignIn, Session> SIGN_IN =
            v1("signIn", POST, "/session", ANYONE, SignIn.class, Session.class, "Exchanges a password for a token");
    public static final Route<Empty, Empty> SIGN_OUT =
            v1("signOut", DELETE, "/session", SIGNED_IN, Empty.class, Empty.class, "Ends the caller's token");

    public static final Route<Empty, EngineList> LIST_ENGINES = v1(
            "listEngines", GET, "/engines", VIEWER, Empty.class, EngineList.class, "Engines, their fields and modes");

    public static final Route<Empty, JoinCode> CREATE_JOIN_CODE = v1(
            "createJoinCode",
            POST,
            "/join-codes",
            ADMIN,
            Empty.class,
            JoinCode.class,
            "Makes a single-use code for a new agent");
    public static final Route<Empty, AgentList> LIST_AGENTS =
            v1("listAgents", GET, "/agents", VIEWER, Empty.class, AgentList.class, "All agents");
    public static final Route<Empty, AgentView> APPROVE_AGENT = v1(
            "approveAgent", POST, "/agents/{name}/approve", ADMIN, Empty.class, AgentView.class, "Lets an agent work");
    public static final Route<Empty, AgentView> REVOKE_AGENT = v1(
            "revokeAgent",
            POST,
            "/agents/{name}/revoke",
            ADMIN,
            Empty.class,
            AgentView.class,
            "Refuses an agent's certificate for good, and pauses its pipelines");
    public static final Route<Empty, Empty> REMOVE_AGENT = v1(
            "removeAgent",
            DELETE,
            "/agents/{name}",
            ADMIN,
            Empty.class,
            Empty.class,
            "Forgets an agent that no pipeline uses");

    public static final Route<ApplyRequest, ApplyResult> APPLY = v1(
            "apply",
            POST,
            "/apply",
            OPERATOR,
            ApplyRequest.class,
            ApplyResult.class,
            "Creates or updates connections and pipelines, all or none");

    public static final Route<Empty, ConnectionList> LIST_CONNECTIONS = v1(
            "listConnections",
            GET,
            "/connections",
            VIEWER,
            Empty.class,
            ConnectionList.class,
            "All connections, without passwords");
    public static final Route<TestRequest, TestReport> TEST_CONNECTION = v1(
            "testConnection",
            POST,
            "/connections/{name}/test",
            OPERATOR,
            TestRequest.class,
            TestReport.class,
            "Tests a connection from an agent");
    public static final Route<TablesRequest, TableList> LIST_TABLES = v1(
            "listTables",
            POST,
            "/connections/{name}/tables",
            OPERATOR,
            TablesRequest.class,
            TableList.class,
            "Lists a source's tables from an agent");
    public static final Route<Empty, Empty> DELETE_CONNECTION = v1(
            "deleteConnection",
            DELETE,
            "/connections/{name}",
            OPERATOR,
            Empty.class,
            Empty.class,
            "Deletes a connection that no pipeline uses");

    public static final Route<Empty, PipelineList> LIST_PIPELINES = v1(
            "listPipelines",
            GET,
            "/pipelines",
            VIEWER,
            Empty.class,
            PipelineList.class,
            "All pipelines, without their settings and tables");
    public static final Route<Empty, PipelineStatus> PIPELINE_STATUS = v1(
            "pipelineStatus",
            GET,
            "/pipelines/{name}",
            VIEWER,
            Empty.class,
            PipelineStatus.class,
            "One pipeline in full");
    public static final Route<Empty, Configuration> EXPORT_PIPELINE = v1(
            "exportPipeline",
            GET,
            "/pipelines/{name}/export",
            VIEWER,
            Empty.class,
            Configuration.class,
            "A pipeline and its connections, without passwords");
    public static final Route<Empty, PipelineLog> PIPELINE_LOG = v1(
            "pipelineLog",
            GET,
            "/pipelines/{name}/log",
            VIEWER,
            Empty.class,
            PipelineLog.class,
            "A pipeline's latest log entries");
    public static final Route<Empty, PipelineHistory> PIPELINE_HISTORY = v1(
            "pipelineHistory",
            GET,
            "/pipelines/{name}/history",
            VIEWER,
            Empty.class,
            PipelineHistory.class,
            "A pipeline's lag and rate over the last hour and day");
    public static final Route<Empty, PipelinePlan> PLAN_PIPELINE = v1(
            "planPipeline",
            POST,
            "/pipelines/{name}/plan",
            OPERATOR,
            Empty.class,
            PipelinePlan.class,
            "What prepare and start would do, and what stands in their way");
    public static final Route<Empty, PipelinePlan> PREPARE_PIPELINE = v1(
            "preparePipeline",
            POST,
            "/pipelines/{name}/prepare",
            OPERATOR,
            Empty.class,
            PipelinePlan.class,
            "Creates missing target tables and returns the plan that it ran");
    public static final Route<StartRequest, StartResult> START_PIPELINE = v1(
            "startPipeline",
            POST,
            "/pipelines/{name}/start",
            OPERATOR,
            StartRequest.class,
            StartResult.class,
            "Starts or resumes a pipeline");
    public static final Route<StartRequest, StartResult> RELOAD_PIPELINE = v1(
            "reloadPipeline",
            POST,
            "/pipelines/{name}/reload",
            OPERATOR,
            StartRequest.class,
            StartResult.class,
            "Starts a pipeline afresh, with a new load");
    public static final Route<HaltRequest, PipelineStatus> PAUSE_PIPELINE = v1(
            "pausePipeline",
            POST,
            "/pipelines/{name}/pause",
            OPERATOR,
            HaltRequest.class,
            PipelineStatus.class,
            "Halts a pipeline and keeps its hold on the source's log");
    public static final Route<MoveRequest, ApplyResult> MOVE_PIPELINE = v1(
            "movePipeline",
            POST,
            "/pipelines/{name}/move",
            OPERATOR,
            MoveRequest.class,
            ApplyResult.class,
            "Gives a pipeline that is not running to another agent");

    public static final Route<HaltRequest, PipelineStatus> STOP_PIPELINE = v1(
            "stopPipeline",
            POST,
            "/pipelines/{name}/stop",
            OPERATOR,
            HaltRequest.class,
            PipelineStatus.class,
            "Halts a pipeline and removes all that it made on the source");
    public static final Route<HaltRequest, PipelineStatus> ARCHIVE_PIPELINE = v1(
            "archivePipeline",
            POST,
            "/pipelines/{name}/archive",
            OPERATOR,
            HaltRequest.class,
            PipelineStatus.class,
            "Stops a pipeline and keeps it as a record");
    public static final Route<HaltRequest, Empty> DELETE_PIPELINE = v1(
            "deletePipeline",
            POST,
            "/pipelines/{name}/delete",
            OPERATOR,
            HaltRequest.class,
            Empty.class,
            "Stops a pipeline and forgets it");
    public static final Route<CatchUpRequest, CatchUp> AWAIT_CATCH_UP = v1(
            "awaitCatchUp",
            POST,
            "/pipelines/{name}/catch-up",
            VIEWER,
            CatchUpRequest.class,
            CatchUp.class,
            "Waits a short while for every target to reach a mark in the source's log");

    public static final Route<EnrolmentRequest, Enrolment> ENROL = v1(
            "enrol",
            POST,
            "/enrolment",
            ANYONE,
            EnrolmentRequest.class,
            Enrolment.class,
            "Exchanges a join code for a client certificate");
    public static final Route<WorkRequest, Work> POLL_WORK = v1(
            "pollWork",
            POST,
            "/agent/work",
            AGENT,
            WorkRequest.class,
            Work.class,
            "Waits for a change in what the calling agent should do");
    public static final Route<AgentReport, Receipt> REPORT = v1(
            "report",
            PUT,
            "/agent/report",
            AGENT,
            AgentReport.class,
            Receipt.class,
            "Says what the calling agent is doing");
    public static final Route<JobOutcome, Empty> FINISH_JOB = v1(
            "finishJob",
            POST,
            "/agent/job-results",
            AGENT,
            JobOutcome.class,
            Empty.class,
            "Hands in the result of a job");

    private Routes() {}

    public static List<Route<?, ?>> all() {
        return Stream.of(
                        ALL,
                        CompareRoutes.ALL,
                        SchemaRoutes.ALL,
                        TargetRoutes.ALL,
                        TopologyRoutes.ALL,
                        CutoverRoutes.ALL,
                        BrokerRoutes.ALL,
                        UserRoutes.ALL,
                        AlertRoutes.ALL,
                        UpkeepRoutes.ALL)
                .flatMap(List::stream)
                .toList();
    }

    private static <Q, R> Route<Q, R> v1(
            String id,
            Route.Method method,
            String path,
            Route.Access access,
            Class<Q> request,
            Class<R> response,
            String summary) {
        return add(new Route<>(id, method, "/api/v1" + path, access, request, response, summary));
    }

    private static <Q, R> Route<Q, R> add(Route<Q, R> route) {
        ALL.add(route);
        return route;
    }
}
