package dev.tailrace.console.tables;

import dev.tailrace.api.Routes;
import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Tables on their way into a pipeline: chosen from the source's list, then planned, then added as that plan says. */
final class AddTablesModel {
    private static final int SHOWN_TABLES = 12;

    final TableChoiceModel tables = new TableChoiceModel();

    /** A pattern to add besides the chosen tables, or empty. */
    final StringProperty pattern = new SimpleStringProperty("");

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
        return result.plan().targets().stream()
                .anyMatch(target -> !target.missing().isEmpty());
    }

    /** Those of the source that the pipeline lacks. */
    void list() {
        activity.call(
                client -> {
                    Set<TableName> present = client.callFor(SchemaRoutes.LIST, spec.name()).tables().stream()
                            .map(SchemaList.Entry::table)
                            .collect(Collectors.toSet());
                    // One that holds no load has only its patterns.
                    Predicate<TableName> has =
                            present.isEmpty() ? new TablePatterns(spec.tables())::selects : present::contains;
                    return client
                            .call(
                                    Routes.LIST_TABLES,
                                    spec.source().connection(),
                                    new TablesRequest(
                                            spec.captureAgent(), spec.source().mode()))
                            .tables()
                            .stream()
                            .filter(table -> !has.test(table.table()))
                            .toList();
                },
                tables::show);
    }

    List<String> patterns() {
        return Stream.concat(
                        tables.chosen.get().stream().sorted().map(TablePattern::naming),
                        Stream.of(pattern.get().strip()).filter(text -> !text.isEmpty()))
                .toList();
    }

    /** What a feasible plan comes to. It names no table when the pipeline holds no load, or the pattern is for tables to come. */
    Notice effect(TablesResult result) {
        if (result.added().isEmpty()) {
            return new Notice(
                    Tone.ACCENT,
                    "This adds " + Texts.some(patterns(), SHOWN_TABLES) + " to the pipeline's patterns.",
                    "Nothing is loaded now. What they match is taken in by its next load"
                            + (spec.addNewTables() == null ? "." : ", or as it appears."));
        }
        return new Notice(
                Tone.ACCENT,
                "This adds " + Texts.some(result.added(), SHOWN_TABLES) + ".",
                "Only what is added is loaded, as soon as the pipeline runs. Its other tables are not held up.");
    }

    void back() {
        activity.fault.set(null);
        preview.set(null);
    }

    /** Plans, or carries out the plan that is on show. */
    void next(Runnable added) {
        List<String> patterns = patterns();
        TablesResult shown = preview.get();
        if (patterns.isEmpty()) {
            activity.refuse("No table is chosen.", "Tick the tables to add, or give a pattern.");
        } else if (!pattern.get().isBlank()
                && !TablePattern.isValid(pattern.get().strip())) {
            activity.refuse(pattern.get().strip() + " is not a pattern of tables.", TablePattern.RULE);
        } else if (shown == null || !isFeasible(shown)) {
            activity.call(client -> plan(client, patterns), preview::set);
        } else if (Plans.empties(shown.plan()) && !mayEmpty.get()) {
            activity.refuse("The load would empty tables that hold rows.", "Tick the box if that is what you want.");
        } else {
            activity.call(
                    client -> addAsShown(client, patterns, shown),
                    instead -> instead.ifPresentOrElse(this::showInstead, added));
        }
    }

    private TablesResult plan(Appliance client, List<String> patterns) {
        return client.call(
                SchemaRoutes.CHANGE_TABLES, spec.name(), new TablesChange(patterns, List.of(), true, false, true));
    }

    /** Empty once they are added. Nothing is run or emptied that the user has not seen: a plan that has changed is returned instead. */
    private Optional<TablesResult> addAsShown(Appliance client, List<String> patterns, TablesResult shown) {
        TablesResult now = plan(client, patterns);
        if (!isFeasible(now)
                || !now.added().equals(shown.added())
                || !Plans.createsTheSame(shown.plan(), now.plan())
                || !Plans.emptiesTheSame(shown.plan(), now.plan())) {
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
