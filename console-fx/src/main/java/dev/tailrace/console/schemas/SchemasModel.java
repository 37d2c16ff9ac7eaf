package dev.tailrace.console.schemas;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.tables.TableOnTarget;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of one pipeline with their histories, and what needs attention first. */
final class SchemasModel {
    /**
     * One table on one target.
     *
     * @param history newest first
     */
    record Row(TableOnTarget table, List<SchemaEvent> history) {
        Instant changedAt() {
            return history.isEmpty() ? Instant.MIN : history.get(0).at();
        }

        private String text() {
            return table.text()
                    + history.stream().map(event -> " " + event.summary()).collect(joining());
        }
    }

    private static final Comparator<Row> BY_URGENCY = Comparator.<Row, TableOnTarget.Standing>comparing(
                    row -> row.table().standing())
            .thenComparing(Row::changedAt, Comparator.reverseOrder())
            .thenComparing(row -> row.table().table())
            .thenComparing(row -> row.table().target());

    final String pipeline;
    final Watched<List<Row>> tables;
    final RowsModel<Row> rows = new RowsModel<>(row -> row.table().key(), Row::text);

    SchemasModel(Link link, String pipeline) {
        this.pipeline = pipeline;
        tables = new Watched<>(link, client -> rows(client.callFor(SchemaRoutes.LIST, pipeline)));
        tables.value.subscribe(rows::show);
    }

    /** The pipeline to show when none is chosen: one with a decision to make, or else one with a table out of step. */
    static Optional<String> mostUrgent(List<PipelineSummary> pipelines) {
        return pipelines.stream()
                .min(Comparator.<PipelineSummary, Boolean>comparing(
                                each -> each.fault() == null || !each.fault().is(SchemaFault.DECISION_NEEDED))
                        .thenComparing(each -> each.state() != PipelineState.DEGRADED)
                        .thenComparing(each -> each.progress() == null))
                .map(PipelineSummary::name);
    }

    /** Why the states may not be those of this moment, if there is a reason. */
    static @Nullable Notice caveat(PipelineSummary pipeline) {
        return switch (pipeline.state()) {
            case CREATED -> null;
            case PAUSED, FAILED, STOPPED, ARCHIVED ->
                new Notice(
                        pipeline.state() == PipelineState.FAILED ? Tone.DANGER : Tone.NEUTRAL,
                        pipeline.name() + (pipeline.state() == PipelineState.FAILED ? " has " : " is ")
                                + pipeline.state().name().toLowerCase(Locale.ROOT) + ".",
                        pipeline.fault() == null
                                ? "Its tables are shown as it left them."
                                : pipeline.fault().message());
            default ->
                pipeline.agentPresence() == AgentView.Presence.ONLINE
                        ? null
                        : new Notice(
                                Tone.WARNING,
                                "Agent " + pipeline.agent() + " is not reporting, so this may be out of date.",
                                "Check that the agent runs and can reach the appliance.");
        };
    }

    /** How many stand in each way. A table counts once for each target. */
    static String summary(List<Row> all) {
        return all.stream()
                .collect(Collectors.groupingBy(row -> row.table().standing(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getKey().words() + ": " + Figures.count(count.getValue()))
                .collect(joining(" · "));
    }

    private static List<Row> rows(SchemaList list) {
        Map<TableOnTarget.Key, List<SchemaEvent>> histories = list.history().stream()
                .collect(Collectors.groupingBy(event -> new TableOnTarget.Key(event.target(), event.table())));
        return list.tables().stream()
                .map(TableOnTarget::of)
                .map(table -> new Row(table, histories.getOrDefault(table.key(), List.of())))
                .sorted(BY_URGENCY)
                .toList();
    }
}
