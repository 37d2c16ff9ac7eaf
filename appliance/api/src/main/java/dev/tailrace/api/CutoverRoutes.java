package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;

import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverScript;
import dev.tailrace.api.cutover.LastCutover;
import java.util.List;

/** The routes that cut a migration over. They are among {@link Routes#all}. */
public final class CutoverRoutes {
    public static final Route<CutoverRequest, Cutover> START = new Route<>(
            "startCutover",
            POST,
            "/api/v1/pipelines/{name}/cutover",
            OPERATOR,
            CutoverRequest.class,
            Cutover.class,
            "Begins a cut-over, and does not wait for it");
    public static final Route<Empty, LastCutover> LAST = new Route<>(
            "lastCutover",
            GET,
            "/api/v1/pipelines/{name}/cutover",
            VIEWER,
            Empty.class,
            LastCutover.class,
            "A pipeline's running or latest cut-over");
    public static final Route<Empty, LastCutover> CANCEL = new Route<>(
            "cancelCutover",
            POST,
            "/api/v1/pipelines/{name}/cutover/cancel",
            OPERATOR,
            Empty.class,
            LastCutover.class,
            "Ends the running cut-over as a no-go, unless it is already stopping the pipeline");
    public static final Route<Empty, CutoverScript> SCRIPT = new Route<>(
            "scriptCutover",
            POST,
            "/api/v1/pipelines/{name}/cutover/script",
            OPERATOR,
            Empty.class,
            CutoverScript.class,
            "The statements for the indexes, foreign keys, checks and defaults that the targets lack; changes nothing");

    static final List<Route<?, ?>> ALL = List.of(START, LAST, CANCEL, SCRIPT);

    private CutoverRoutes() {}
}
