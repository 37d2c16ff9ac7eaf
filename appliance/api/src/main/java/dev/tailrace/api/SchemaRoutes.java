package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;

import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import java.util.List;

/** The routes about a pipeline's tables. They are among {@link Routes#all}. */
public final class SchemaRoutes {
    public static final Route<Empty, SchemaList> LIST = new Route<>(
            "listSchemas",
            GET,
            "/api/v1/pipelines/{name}/schemas",
            VIEWER,
            Empty.class,
            SchemaList.class,
            "The status and history of each table");
    public static final Route<TablesChange, TablesResult> CHANGE_TABLES = new Route<>(
            "changeTables",
            POST,
            "/api/v1/pipelines/{name}/tables",
            OPERATOR,
            TablesChange.class,
            TablesResult.class,
            "Adds and removes tables");
    public static final Route<ResyncRequest, PipelineStatus> RESYNC = new Route<>(
            "resyncTables",
            POST,
            "/api/v1/pipelines/{name}/resync",
            OPERATOR,
            ResyncRequest.class,
            PipelineStatus.class,
            "Has tables copied again, and does not wait for that");
    public static final Route<Decision, PipelineStatus> DECIDE = new Route<>(
            "decideSchemaChange",
            POST,
            "/api/v1/pipelines/{name}/decisions",
            OPERATOR,
            Decision.class,
            PipelineStatus.class,
            "Answers the review that a table waits for");

    static final List<Route<?, ?>> ALL = List.of(LIST, CHANGE_TABLES, RESYNC, DECIDE);

    private SchemaRoutes() {}
}
