package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.ADMIN;
import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.DELETE;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;
import static dev.tailrace.api.Route.Method.PUT;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.pairs.PairList;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.api.reverse.ReverseRequest;
import java.util.List;

/** The routes about standbys, relays and the way back. They are among {@link Routes#all}. */
public final class TopologyRoutes {
    public static final Route<Empty, PairList> LIST_PAIRS = new Route<>(
            "listPairs",
            GET,
            "/api/v1/pairs",
            VIEWER,
            Empty.class,
            PairList.class,
            "Every agent that has a standby, and whether that is ready");

    public static final Route<PairRequest, PairView> PAIR = new Route<>(
            "pairAgent",
            PUT,
            "/api/v1/agents/{name}/standby",
            ADMIN,
            PairRequest.class,
            PairView.class,
            "Gives an agent a standby");

    /** The name is that of either agent. */
    public static final Route<Empty, Empty> UNPAIR = new Route<>(
            "unpairAgent",
            DELETE,
            "/api/v1/agents/{name}/standby",
            ADMIN,
            Empty.class,
            Empty.class,
            "Ends a pair, and leaves the pipelines where they are");

    /** The name is the standby's. */
    public static final Route<Empty, PairView> TAKE_OVER = new Route<>(
            "takeOver",
            POST,
            "/api/v1/agents/{name}/take-over",
            OPERATOR,
            Empty.class,
            PairView.class,
            "Has a standby that is ready take over now");

    /** With no address, the agent stops listening. */
    public static final Route<RelayAddress, AgentView> SET_RELAY_ADDRESS = new Route<>(
            "setRelayAddress",
            PUT,
            "/api/v1/agents/{name}/relay-address",
            ADMIN,
            RelayAddress.class,
            AgentView.class,
            "Has an agent listen for relays, and says where it is dialled");

    public static final Route<LinkTestRequest, LinkTest> TEST_LINK = new Route<>(
            "testLink",
            POST,
            "/api/v1/agents/{name}/link-test",
            OPERATOR,
            LinkTestRequest.class,
            LinkTest.class,
            "Tests the relay from an agent to another, step by step");

    /** Answers with the new pipeline's settings, which {@link Routes#APPLY} takes as well. */
    public static final Route<ReverseRequest, PipelineSpec> REVERSE = new Route<>(
            "reversePipeline",
            POST,
            "/api/v1/pipelines/{name}/reverse",
            OPERATOR,
            ReverseRequest.class,
            PipelineSpec.class,
            "Creates the pipeline that runs the other way");

    static final List<Route<?, ?>> ALL =
            List.of(LIST_PAIRS, PAIR, UNPAIR, TAKE_OVER, SET_RELAY_ADDRESS, TEST_LINK, REVERSE);

    private TopologyRoutes() {}
}
