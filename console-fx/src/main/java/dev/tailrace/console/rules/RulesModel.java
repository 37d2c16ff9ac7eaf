package dev.tailrace.console.rules;

import dev.tailrace.api.Routes;
import dev.tailrace.api.TargetRoutes;
import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.NameCase;
import dev.tailrace.api.rules.ReviewRequest;
import dev.tailrace.api.rules.RuleReview;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.RowsModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/**
 * One target's rules as they are being edited, and what the agent makes of them. Each stored rule has a draft of its own, in its
 * place in the order, so none is merged, moved or lost.
 */
final class RulesModel {
    /** A pattern may match thousands of tables, and the columns of the first few stand for all. */
    static final int PREVIEWED = 20;

    /**
     * A line of the list: a rule, or a table that has none of its own.
     *
     * @param id the draft, or the name of a table until it has one
     */
    record Entry(Object id, String title, String remark, boolean flawed) {}

    /** Another rule for the same table. Where two differ, the later one counts. */
    record Neighbour(TableRule rule, boolean later) {}

    final String target;
    final StringProperty schema;
    final ObjectProperty<NameCase> nameCase;
    final RowsModel<Entry> entries = new RowsModel<>(Entry::id, entry -> entry.title() + " " + entry.remark());
    final ObjectProperty<RuleDraft> selected = new SimpleObjectProperty<>();

    /** Those of the selected rule's tables; null until the agent has named them. */
    final ObjectProperty<List<SourceColumn>> columns = new SimpleObjectProperty<>();

    /** The other rules that match the selected one's table. */
    final ObjectProperty<List<Neighbour>> alsoInForce = new SimpleObjectProperty<>(List.of());

    final ObjectProperty<List<Flaw>> flaws = new SimpleObjectProperty<>(List.of());

    /** Counts the edits, for a view that checks when they pause. */
    final IntegerProperty edits = new SimpleIntegerProperty();

    /** Whether the rules as they stand are known to be free of failures. */
    final BooleanProperty sound = new SimpleBooleanProperty();

    final Activity checking;

    private final PipelineSpec pipeline;
    private final PipelineSpec.TargetSpec stored;
    private final List<RuleDraft> drafts = new ArrayList<>();

    /** The drafts that were made for tables with no rule, each of which keeps its table's line. */
    private final Map<RuleDraft, TableName> begun = new HashMap<>();

    private final Map<TableName, List<RuleReview.ColumnPreview>> previews = new HashMap<>();
    private List<TableName> tables;
    private @Nullable Runnable afterCheck;

    /** The count of edits at which the agent could last not be asked. */
    private int unanswered = -1;

    /** With no {@code tables}, the source is asked for those that the pipeline's patterns match. */
    RulesModel(Link link, PipelineSpec pipeline, String target, Collection<TableName> tables) {
        this.pipeline = pipeline;
        this.target = target;
        this.tables = tables.stream().distinct().sorted().toList();
        stored = pipeline.targets().stream()
                .filter(each -> each.connection().equals(target))
                .findFirst()
                .orElseThrow();
        checking = new Activity(link);

        schema = new SimpleStringProperty(Objects.requireNonNullElse(stored.schema(), ""));
        nameCase = new SimpleObjectProperty<>(stored.casing());
        schema.subscribe((was, now) -> edited());
        nameCase.subscribe((was, now) -> edited());
        stored.allRules().forEach(rule -> drafts.add(RuleDraft.of(rule, this::edited)));
        list();
    }

    /** The target as it was when this began. */
    PipelineSpec.TargetSpec stored() {
        return stored;
    }

    /** The target as it is typed. */
    PipelineSpec.TargetSpec typed() {
        return with(drafts.stream().flatMap(draft -> draft.rule().stream()).toList());
    }

    boolean isEdited() {
        return !typed().equals(stored) || !mistakes().isEmpty();
    }

    /** Finds the tables if they are not known, and selects {@code first}, or else the first line. */
    void open(@Nullable TableName first) {
        if (!tables.isEmpty()) {
            begin(first);
            return;
        }
        TablesRequest request =
                new TablesRequest(pipeline.captureAgent(), pipeline.source().mode());
        checking.call(
                client -> client.call(Routes.LIST_TABLES, pipeline.source().connection(), request).tables().stream()
                        .map(TableSummary::table)
                        .filter(new TablePatterns(pipeline.tables())::selects)
                        .sorted()
                        .toList(),
                found -> {
                    tables = found;
                    list();
                    begin(first);
                });
    }

    void select(Entry entry) {
        select(entry.id() instanceof TableName table ? draftFor(table) : (RuleDraft) entry.id());
    }

    boolean isSelected(Entry entry) {
        return selected.get() != null && entry.id().equals(id(selected.get()));
    }

    /** It goes before the rules of single tables, so that those override it. */
    void addPattern() {
        String likely =
                tables.isEmpty() ? "*.*" : TablePattern.allOf(tables.get(0).schema());
        RuleDraft draft = RuleDraft.forPattern(likely, this::edited);
        drafts.add((int) drafts.stream().takeWhile(each -> each.table == null).count(), draft);
        entries.search.set("");
        list();
        select(draft);
    }

    void removeSelected() {
        RuleDraft draft = selected.get();
        drafts.remove(draft);
        begun.remove(draft);
        flaws.set(flaws.get().stream().filter(flaw -> !flaw.isIn(draft)).toList());
        selected.set(null);
        edited();
        begin(draft.table);
    }

    /** The tables that a rule is for. */
    List<TableName> matching(RuleDraft draft) {
        TablePattern pattern = new TablePattern(draft.pattern.get().strip());
        return tables.stream().filter(pattern::matches).toList();
    }

    /** Asks the agent about the rules as they stand. */
    void check() {
        // The answer that is on its way finds that something has changed, and asks again.
        if (checking.busy.get()) {
            return;
        }
        Map<RuleDraft, TableRule> sent = new LinkedHashMap<>();
        drafts.forEach(draft -> draft.rule().ifPresent(rule -> sent.put(draft, rule)));
        PipelineSpec.TargetSpec typed = with(List.copyOf(sent.values()));
        List<TableName> previewed = previewed();
        int asked = edits.get();
        // A schedule of compares would be refused where this target alone is a stream.
        ReviewRequest request =
                new ReviewRequest(pipeline.withTargets(List.of(typed)).withCompare(CompareSettings.DEFAULT), previewed);
        checking.call(
                client -> client.call(TargetRoutes.REVIEW_RULES, request),
                review -> {
                    review.tables().forEach(preview -> previews.put(preview.table(), preview.columns()));
                    boolean same = previewed.equals(previewed());
                    describe(same);
                    if (asked != edits.get() || !same) {
                        check();
                    } else {
                        show(review.problems(), List.copyOf(sent.entrySet()));
                    }
                },
                fault -> {
                    unanswered = asked;
                    afterCheck = null;
                });
    }

    /**
     * Checks the rules, and goes on if nothing blocks them. Otherwise it selects the rule with the first failure, and hands that over.
     * Rules that the agent could not be asked about go on too, as a file's do, since the appliance checks them again.
     */
    void submit(Runnable passed, Consumer<Flaw> failed) {
        Runnable decide = () -> flaws.get().stream()
                .filter(flaw -> flaw.check().blocks())
                .min(Comparator.comparing(flaw -> !flaw.isIn(selected.get())))
                .ifPresentOrElse(
                        flaw -> {
                            Optional.ofNullable(flaw.draft()).ifPresent(this::reveal);
                            failed.accept(flaw);
                        },
                        passed);
        if (sound.get()) {
            decide.run();
        } else if (unanswered == edits.get()) {
            flaws.set(mistakes());
            decide.run();
        } else {
            afterCheck = decide;
            check();
        }
    }

    private void show(List<RuleReview.Problem> problems, List<Map.Entry<RuleDraft, TableRule>> sent) {
        List<Flaw> all = new ArrayList<>(mistakes());
        for (RuleReview.Problem problem : problems) {
            Integer rule = problem.rule();
            Flaw flaw = rule == null
                    ? new Flaw(null, problem.key(), null, problem.check())
                    : Flaw.found(
                            problem, sent.get(rule).getKey(), sent.get(rule).getValue());
            if (all.stream().noneMatch(flaw::repeats)) {
                all.add(flaw);
            }
        }
        unanswered = -1;
        flaws.set(all);
        sound.set(all.stream().noneMatch(flaw -> flaw.check().blocks()));
        list();
        Runnable then = afterCheck;
        afterCheck = null;
        if (then != null) {
            then.run();
        }
    }

    private void begin(@Nullable TableName table) {
        if (table != null && tables.contains(table)) {
            select(draftFor(table));
        } else {
            entries.shown().stream().findFirst().ifPresentOrElse(this::select, this::check);
        }
    }

    private void reveal(RuleDraft draft) {
        entries.search.set("");
        select(draft);
    }

    private void select(RuleDraft draft) {
        if (!draft.equals(selected.get())) {
            columns.set(null);
            selected.set(draft);
            describe(false);
            if (!sound.get() || columns.get() == null) {
                check();
            }
        }
    }

    private RuleDraft draftFor(TableName table) {
        return drafts.stream()
                .filter(draft -> table.equals(draft.table))
                .findFirst()
                .orElseGet(() -> {
                    RuleDraft draft = RuleDraft.forTable(table, this::edited);
                    drafts.add(draft);
                    begun.put(draft, table);
                    return draft;
                });
    }

    private Object id(RuleDraft draft) {
        return Objects.requireNonNullElse(begun.get(draft), draft);
    }

    private void edited() {
        sound.set(false);
        afterCheck = null;
        edits.set(edits.get() + 1);
        list();
    }

    private List<Flaw> mistakes() {
        return drafts.stream().flatMap(draft -> draft.mistakes().stream()).toList();
    }

    private List<TableName> previewed() {
        RuleDraft draft = selected.get();
        return draft == null
                ? List.of()
                : matching(draft).stream().limit(PREVIEWED).toList();
    }

    private PipelineSpec.TargetSpec with(List<TableRule> rules) {
        return new PipelineSpec.TargetSpec(
                target, RuleDraft.name(schema, stored.schema()), stored.values(), nameCase.get(), rules);
    }

    /** Patterns come first, in their order, and then the tables. */
    private void list() {
        List<Entry> lines = new ArrayList<>();
        Map<TableName, List<Entry>> byTable = new TreeMap<>();
        for (RuleDraft draft : drafts) {
            boolean flawed = flaws.get().stream()
                    .anyMatch(flaw -> flaw.isIn(draft) && flaw.check().blocks());
            String brief = draft.rule().map(RuleWords::brief).orElse("");
            if (draft.table == null) {
                lines.add(new Entry(
                        draft, draft.pattern.get(), brief.isEmpty() ? "pattern" : "pattern: " + brief, flawed));
            } else {
                byTable.computeIfAbsent(draft.table, any -> new ArrayList<>())
                        .add(new Entry(id(draft), draft.table.toString(), brief, flawed));
            }
        }
        tables.forEach(table -> byTable.putIfAbsent(table, List.of(new Entry(table, table.toString(), "", false))));
        byTable.values().forEach(lines::addAll);
        entries.show(lines);
    }

    /** Says what the selected rule has to work with. Once {@code answered}, that is as many columns as are known: a misshapen rule gets no preview. */
    private void describe(boolean answered) {
        RuleDraft draft = selected.get();
        if (draft == null) {
            return;
        }
        TableName table = draft.table;
        List<Neighbour> others = new ArrayList<>();
        boolean later = false;
        for (RuleDraft other : drafts) {
            TableRule rule = other.rule().orElse(null);
            if (other.equals(draft)) {
                later = true;
            } else if (table != null && rule != null && new TablePattern(rule.table()).matches(table)) {
                others.add(new Neighbour(rule, later));
            }
        }
        alsoInForce.set(others);
        List<TableName> previewed = previewed();
        if (answered || previews.keySet().containsAll(previewed)) {
            columns.set(SourceColumn.all(
                    draft,
                    previewed.stream()
                            .flatMap(each -> previews.getOrDefault(each, List.of()).stream())
                            .toList(),
                    others.stream().map(Neighbour::rule).toList()));
        }
    }
}
