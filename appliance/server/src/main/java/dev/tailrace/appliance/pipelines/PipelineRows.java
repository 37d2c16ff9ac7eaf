package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pipelines in the store. */
final class PipelineRows {
    private static final SecureRandom RANDOM = new SecureRandom();

    private PipelineRows() {}

    static List<StoredPipeline> all(Sql sql) {
        return sql.list("SELECT * FROM pipelines ORDER BY name", PipelineRows::read);
    }

    static List<StoredPipeline> ofAgent(Sql sql, String agent) {
        return sql.list("SELECT * FROM pipelines WHERE agent = ? ORDER BY name", PipelineRows::read, agent);
    }

    /** Those that it reads the source of for another agent. */
    static List<StoredPipeline> capturedBy(Sql sql, String agent) {
        return sql.list("SELECT * FROM pipelines WHERE capture_agent = ? ORDER BY name", PipelineRows::read, agent);
    }

    /** Those that it runs, or captures for. */
    static List<StoredPipeline> involving(Sql sql, String agent) {
        return sql.list(
                "SELECT * FROM pipelines WHERE agent = ? OR capture_agent = ? ORDER BY name",
                PipelineRows::read,
                agent,
                agent);
    }

    static Optional<StoredPipeline> reverseOf(Sql sql, String name) {
        return sql.first("SELECT * FROM pipelines WHERE reverse_of = ?", PipelineRows::read, name);
    }

    /** The dry runs that are past their limit, and have not been told to stop. */
    static List<StoredPipeline> dryRunsDue(Sql sql, Instant now) {
        return sql.list(
                "SELECT * FROM pipelines WHERE dry_run_until <= ? AND goal <> ?",
                PipelineRows::read,
                now,
                Assignment.Goal.STOP);
    }

    static Set<String> ids(Sql sql) {
        return Set.copyOf(sql.list("SELECT id FROM pipelines", row -> row.text("id")));
    }

    /** Of the pipelines that were ever started and are not this agent's. */
    static List<String> idsElsewhere(Sql sql, String agent) {
        return sql.list(
                "SELECT id FROM pipelines WHERE agent <> ? AND goal IS NOT NULL ORDER BY id",
                row -> row.text("id"),
                agent);
    }

    static Optional<StoredPipeline> find(Sql sql, String name) {
        return sql.first("SELECT * FROM pipelines WHERE name = ?", PipelineRows::read, name);
    }

    static StoredPipeline require(Sql sql, String name) {
        return find(sql, name).orElseThrow(() -> Names.notFound("pipeline", name));
    }

    static StoredPipeline insert(Sql sql, PipelineSpec spec) {
        sql.update(
                "INSERT INTO pipelines (id, name, agent, capture_agent, reverse_of, spec_json) VALUES (?, ?, ?, ?, ?, ?)",
                HexFormat.of().toHexDigits(RANDOM.nextLong()),
                spec.name(),
                spec.agent(),
                spec.source().agent(),
                reversed(spec),
                Sql.json(spec));
        return require(sql, spec.name());
    }

    static void update(Sql sql, StoredPipeline pipeline) {
        Orders orders = pipeline.orders();
        Fault fault = pipeline.fault();
        Fault firstFault = pipeline.firstFault();
        sql.update(
                """
                UPDATE pipelines SET agent = ?, spec_json = ?, goal = ?, command = ?, epoch = ?, load_epoch = ?,
                    empty_targets = ?, state = ?, fault_json = ?, first_fault_json = ?, answer = ?, reported_at = ?,
                    log_released = ?, setbacks_json = ?, lineup_json = ?, dry_run_until = ?, capture_agent = ?,
                    capture_released = ?, reverse_of = ?
                WHERE id = ?""",
                pipeline.agent(),
                Sql.json(pipeline.spec()),
                orders.goal(),
                orders.command(),
                orders.epoch(),
                orders.load(),
                orders.emptyTargets(),
                pipeline.state(),
                fault == null ? null : Sql.json(fault),
                firstFault == null ? null : Sql.json(firstFault),
                pipeline.answer(),
                pipeline.reportedAt(),
                pipeline.footing().logReleased(),
                Sql.json(pipeline.footing().setbacks()),
                Sql.json(orders.lineup()),
                orders.dryRunUntil(),
                pipeline.spec().source().agent(),
                pipeline.footing().captureReleased(),
                reversed(pipeline.spec()),
                pipeline.id());
    }

    static void linkConnections(Sql sql, StoredPipeline pipeline) {
        String link = "INSERT INTO pipeline_connections (pipeline_id, connection, role) VALUES (?, ?, ?)";
        sql.update("DELETE FROM pipeline_connections WHERE pipeline_id = ?", pipeline.id());
        sql.update(link, pipeline.id(), pipeline.spec().source().connection(), Role.SOURCE);
        pipeline.spec().targets().forEach(target -> sql.update(link, pipeline.id(), target.connection(), Role.TARGET));
    }

    static void delete(Sql sql, StoredPipeline pipeline) {
        sql.update("DELETE FROM pipelines WHERE id = ?", pipeline.id());
    }

    static Optional<String> loadedFrom(Sql sql, StoredPipeline pipeline) {
        return sql.first(
                "SELECT source FROM pipeline_loads WHERE pipeline_id = ? AND source IS NOT NULL",
                row -> row.text("source"),
                pipeline.id());
    }

    static List<PipelinePlan.Written> written(Sql sql, StoredPipeline pipeline) {
        return sql.first(
                        "SELECT written_json FROM pipeline_loads WHERE pipeline_id = ?",
                        row -> List.of(row.json("written_json", PipelinePlan.Written[].class)),
                        pipeline.id())
                .orElse(List.of());
    }

    static void setLoad(Sql sql, StoredPipeline pipeline, PipelinePlan plan) {
        PipelinePlan.SourcePlan source = plan.source();
        sql.update(
                """
                MERGE INTO pipeline_loads (pipeline_id, tables_json, source, written_json, orders_json, outsiders_json, resting_json)
                KEY (pipeline_id) VALUES (?, ?, ?, ?, '[]', '[]', '[]')""",
                pipeline.id(),
                Sql.json(plan.tables()),
                source == null ? null : source.identity(),
                Sql.json(TargetTables.writtenBy(plan)));
    }

    private static @Nullable String reversed(PipelineSpec spec) {
        return Optional.ofNullable(spec.reverse()).map(Reverse::of).orElse(null);
    }

    private static StoredPipeline read(Row row) {
        var orders = new Orders(
                row.optional("goal", String.class).map(Assignment.Goal::valueOf).orElse(null),
                row.number("command"),
                row.number("epoch"),
                row.number("load_epoch"),
                row.get("empty_targets", Boolean.class),
                row.json("lineup_json", Lineup.class),
                row.optional("dry_run_until", Instant.class).orElse(null));
        return new StoredPipeline(
                row.text("id"),
                row.json("spec_json", PipelineSpec.class),
                orders,
                PipelineState.valueOf(row.text("state")),
                row.optionalJson("fault_json", Fault.class).orElse(null),
                row.optionalJson("first_fault_json", Fault.class).orElse(null),
                row.optional("answer", String.class).map(PipelineState::valueOf).orElse(null),
                row.optional("reported_at", Instant.class).orElse(null),
                new Footing(
                        row.get("log_released", Boolean.class),
                        row.get("capture_released", Boolean.class),
                        List.of(row.json("setbacks_json", Fault[].class))));
    }
}
