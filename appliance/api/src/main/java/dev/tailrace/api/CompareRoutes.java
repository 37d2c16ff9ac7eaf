package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;

import dev.tailrace.api.compares.CompareList;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.compares.DifferenceList;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.compares.RepairRequest;
import dev.tailrace.api.compares.RepairResult;
import java.util.List;

/** The routes that compare and repair. They are among {@link Routes#all}. */
public final class CompareRoutes {
    public static final Route<CompareRequest, CompareRun> START = new Route<>(
            "startCompare",
            POST,
            "/api/v1/pipelines/{name}/compares",
            OPERATOR,
            CompareRequest.class,
            CompareRun.class,
            "Begins a compare, and does not wait for it");
    public static final Route<Empty, CompareList> LIST = new Route<>(
            "listCompares",
            GET,
            "/api/v1/pipelines/{name}/compares",
            VIEWER,
            Empty.class,
            CompareList.class,
            "A pipeline's latest compares");
    public static final Route<Empty, Empty> CANCEL = new Route<>(
            "cancelCompare",
            POST,
            "/api/v1/pipelines/{name}/compares/cancel",
            OPERATOR,
            Empty.class,
            Empty.class,
            "Ends the compare that is running, if there is one");
    public static final Route<DifferencesRequest, DifferenceList> DIFFERENCES = new Route<>(
            "listDifferences",
            POST,
            "/api/v1/pipelines/{name}/differences",
            OPERATOR,
            DifferencesRequest.class,
            DifferenceList.class,
            "Keys that the last compare found, from the agent");
    public static final Route<RepairRequest, RepairResult> REPAIR = new Route<>(
            "repairRows",
            POST,
            "/api/v1/pipelines/{name}/repair",
            OPERATOR,
            RepairRequest.class,
            RepairResult.class,
            "Makes rows as the source has them");

    static final List<Route<?, ?>> ALL = List.of(START, LIST, CANCEL, DIFFERENCES, REPAIR);

    private CompareRoutes() {}
}
