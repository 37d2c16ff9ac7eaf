package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.pipelines.PipelineLog;
import dev.tailrace.appliance.store.Sql;
import java.util.Map;
import java.util.TreeMap;

/** All that the appliance keeps of a pipeline, without passwords. */
public final class Dossiers {
    private final Pipelines pipelines;
    private final Reports reports;
    private final PipelineLogs logs;
    private final History history;

    /** The records are by the name of the file that each would be. */
    public record Dossier(String id, String agent, Map<String, Record> records) {}

    public Dossiers(Pipelines pipelines, Reports reports, PipelineLogs logs, History history) {
        this.pipelines = pipelines;
        this.reports = reports;
        this.logs = logs;
        this.history = history;
    }

    public Dossier of(Sql sql, String name) {
        StoredPipeline pipeline = PipelineRows.require(sql, name);
        return new Dossier(
                pipeline.id(),
                pipeline.agent(),
                new TreeMap<>(Map.<String, Record>of(
                        "configuration.json", pipelines.export(sql, pipeline),
                        "status.json", reports.status(sql, pipeline),
                        "orders.json", pipeline.orders(),
                        "log.json", new PipelineLog(logs.read(sql, pipeline)),
                        "history.json", history.read(sql, pipeline))));
    }
}
