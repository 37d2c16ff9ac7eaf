package dev.tailrace.console.tables;

import dev.tailrace.api.CompareRoutes;
import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.compares.CompareRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.Outputs;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;

/**
 * What can be done to some of a pipeline's tables. Each says what follows, and asks.
 *
 * @param changed runs when the appliance has taken an order
 */
public record TableActions(Workspace workspace, String pipeline, Runnable changed) {
    private static final int SHOWN_TABLES = 12;

    /** An archived pipeline is a record, a dry run can only be watched and ended, and both directions need all to stay as it is. */
    public static boolean canChange(PipelineStatus status) {
        return status.state() != PipelineState.ARCHIVED
                && status.dryRunUntil() == null
                && !Directions.of(status).runBothWays();
    }

    /** Says why a page lacks its controls, while both directions run. */
    public static Node fixed(ObservableValue<PipelineStatus> status) {
        return Layout.when(status.map(now -> Directions.of(now).runBothWays()), Texts.muted(Directions.FIXED));
    }

    /** Why no table can be removed, as a sentence. */
    public Optional<String> againstRemoval() {
        return workspace.fleet().directions(pipeline).againstChange().map(why -> "No removal: " + why + ".");
    }

    public void add(PipelineSpec spec) {
        AddTablesDialog.open(workspace, spec, changed);
    }

    /** Why some of these cannot be copied again, as a sentence. */
    public Optional<String> againstResync(List<TableOnTarget.Key> tables) {
        List<String> targets =
                tables.stream().map(TableOnTarget.Key::target).distinct().toList();
        Outputs outputs = workspace.fleet().outputs(targets);
        return targets.stream()
                .flatMap(target -> outputs.againstResync(target).stream())
                .findFirst()
                .or(workspace.fleet().directions(pipeline)::againstChange)
                .map(why -> "No resync: " + why + ".");
    }

    /** Why a table cannot be compared, as a sentence. */
    public Optional<String> againstCompare(TableOnTarget.Key table) {
        return workspace
                .fleet()
                .outputs(List.of(table.target()))
                .againstReading(table.target())
                .map(why -> "No compare: " + why + ".");
    }

    public void resync(List<TableOnTarget.Key> tables) {
        Map<String, List<TableName>> byTarget = tables.stream()
                .collect(Collectors.groupingBy(
                        TableOnTarget.Key::target,
                        TreeMap::new,
                        Collectors.mapping(TableOnTarget.Key::table, Collectors.toList())));
        List<TableName> names = names(tables);
        workspace.attempt(
                new Dialogs.Question("Resync " + subject(names) + "?", "Resync now", Dialogs.Harm.SOME, ""),
                Layout.column(
                        Texts.facts(byTarget.entrySet().stream()
                                .map(target ->
                                        Map.entry("On " + target.getKey(), Texts.some(target.getValue(), SHOWN_TABLES)))
                                .toList()),
                        Texts.paragraph(
                                "Every row there is replaced by a new copy from the source, while the other tables stream. Readers see the old rows until the copy is whole, where the target's engine allows."),
                        Texts.muted(
                                "A pipeline that has failed starts again. One that is paused copies when it is resumed.")),
                client -> {
                    byTarget.forEach((target, its) ->
                            client.call(SchemaRoutes.RESYNC, pipeline, new ResyncRequest(its, target)));
                    return names;
                },
                ordered -> changed.run());
    }

    public void remove(List<TableOnTarget.Key> tables) {
        List<TableName> names = names(tables);
        TablesChange change = new TablesChange(
                List.of(), names.stream().map(TablePattern::naming).toList(), false, false, false);
        workspace.attempt(
                new Dialogs.Question(
                        "Remove " + subject(names) + "?", "Remove from the pipeline", Dialogs.Harm.SOME, ""),
                Texts.paragraph(
                        pipeline + " stops replicating " + Texts.some(names, SHOWN_TABLES)
                                + ", to every target. The rows stay there, and fall behind. Adding a table again loads it afresh."),
                client -> client.call(SchemaRoutes.CHANGE_TABLES, pipeline, change),
                result -> {
                    changed.run();
                    if (result.outcome() != TablesResult.Outcome.CHANGED
                            && result.outcome() != TablesResult.Outcome.UNCHANGED) {
                        workspace
                                .dialogs()
                                .tell(
                                        "Nothing was removed",
                                        Layout.column(
                                                Banners.checklist(result.plan().problems()),
                                                Plans.emptied(result.plan())));
                    }
                });
    }

    /** Reading harms nothing, so this does not ask. It leads to the compare's progress. */
    public void compare(TableName table, Activity activity) {
        activity.call(
                client -> client.call(CompareRoutes.START, pipeline, new CompareRequest(List.of(table))),
                begun -> workspace.navigation().compares(pipeline));
    }

    private static List<TableName> names(List<TableOnTarget.Key> tables) {
        return tables.stream().map(TableOnTarget.Key::table).distinct().toList();
    }

    private static String subject(List<TableName> names) {
        return names.size() == 1 ? names.get(0).toString() : Figures.count(names.size(), "table");
    }
}
