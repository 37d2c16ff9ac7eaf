package dev.tailrace.console.tables;

import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import java.util.stream.Collectors;
import dev.tailrace.console.link.Link;
import java.util.List;
import java.util.Optional;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.Routes;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.SchemaRoutes;
import java.util.Set;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.schemas.TablesResult;

/** Tables on their way into a pipeline: chosen from the source's list, then planned, then added as that plan says. */
final class AddTablesModel {
    final TableChoiceModel tables = new TableChoiceModel();

    /** What adding the chosen tables would do; null while they are being chosen. */
    final ObjectProperty<TablesResult> preview = new SimpleObjectProperty<>();

    final BooleanProperty mayEmpty = new SimpleBooleanProperty();
    final Activity activity;

    private final PipelineSpec spec;

    AddTablesModel(Link link, PipelineSpec spec) {
        this.spec = spec;
        activity = new Activity(link);
        // Leave was given for the tables of one plan.
        preview.subscribe((was, now) -> mayEmpty.set(false));
        mayEmpty.subscribe((was, now) -> activity.fault.set(null));
    }

    /** Whether nothing but a confirmation stands in the way. */
    static boolean isFeasible(TablesResult result) {
        return result.outcome() != TablesResult.Outcome.REFUSED && result.outcome() != TablesResult.Outcome.UNCHANGED;
    }

    static boolean creates(TablesResult result) {
        return result.plan().targets().stream().anyMatch(target -> !target.missing().isEmpty());
    }

    /** Those of the source that the pipeline lacks. */
    void list() {
        activity.call(
                client -> {
                    Set<TableName> present = client.callFor(SchemaRoutes.LIST, spec.name()).tables().stream()
                            .map(SchemaList.Entry::table)
                            .collect(Collectors.toSet());
                    return client.call(Routes.LIST_TABLES, spec.source().connection(), new TablesRequest(spec.agent())).tables().stream()
                            .filter(table -> !present.contains(table.table()))
                            .toList();
                },
                tables::show);
    }

    void back() {
        activity.fault.set(null);
        preview.set(null);
    }

    /** Plans, or carries out the plan that is on show. */
    void next(Runnable added) {
        List<String> patterns = tables.chosen.get().stream().sorted().map(TablePatterns::exactly).toList();
        TablesResult shown = preview.get();
        if (patterns.isEmpty()) {
            activity.refuse("No table is chosen.", "Tick the tables to add.");
        } else if (shown == null || !isFeasible(shown)) {
            activity.call(client -> plan(client, patterns), preview::set);
        } else if (Plans.empties(shown.plan()) && !mayEmpty.get()) {
            activity.refuse("The load would empty tables that hold rows.", "Tick the box if that is what you want.");
        } else {
            activity.call(client -> addAsShown(client, patterns, shown), instead -> instead.ifPresentOrElse(this::showInstead, added));
        }
    }

    private TablesResult plan(Appliance client, List<String> patterns) {
        return client.call(SchemaRoutes.CHANGE_TABLES, spec.name(), new TablesChange(patterns, List.of(), true, false, true));
    }

    /** Empty once they are added. Nothing is run or emptied that the user has not seen: a plan that has changed is returned instead. */
    private Optional<TablesResult> addAsShown(Appliance client, List<String> patterns, TablesResult shown) {
        TablesResult now = plan(client, patterns);
        if (!isFeasible(now) || !Plans.createsTheSame(shown.plan(), now.plan()) || !Plans.emptiesTheSame(shown.plan(), now.plan())) {
            return Optional.of(now);
        }
        TablesChange change = new TablesChange(patterns, List.of(), creates(now), Plans.empties(now.plan()), false);
        return Optional.of(client.call(SchemaRoutes.CHANGE_TABLES, spec.name(), change))
                .filter(result -> result.outcome() != TablesResult.Outcome.CHANGED);
    }

    private void showInstead(TablesResult changed) {
        preview.set(changed);
        activity.refuse("Nothing was added, because the plan has changed.", "Read it again.");
    }
}
