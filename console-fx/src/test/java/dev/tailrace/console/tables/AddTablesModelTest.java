package dev.tailrace.console.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.api.tables.TableList;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AddTablesModelTest {
    private static final TableName PRESENT = Statuses.table("orders");
    private static final TableName NEW = Statuses.table("re*funds");
    private static final List<String> PATTERN = List.of("public.\"re*funds\"");

    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final AddTablesModel model = new AddTablesModel(appliance.link(), Statuses.SPEC);
    private boolean added;

    @BeforeEach
    void chooseAllThatIsOffered() {
        appliance.on(
                SchemaRoutes.LIST,
                none -> new SchemaList(List.of(new SchemaList.Entry(Statuses.TARGET, PRESENT, null)), List.of()));
        appliance.on(
                Routes.LIST_TABLES,
                request -> new TableList(List.of(new TableSummary(PRESENT, 0, null), new TableSummary(NEW, 0, null))));
        model.list();
        model.tables.toggle(model.tables.rows.shown());
    }

    @Test
    void aMissingTableIsCreatedOnlyAfterItsStatementWasShown() {
        plans(List.of("CREATE TABLE one"), List.of());
        next();
        assertThat(changes()).isEmpty();

        next();

        assertThat(changes()).containsExactly(new TablesChange(PATTERN, List.of(), true, false, false));
        assertThat(added).isTrue();
    }

    @Test
    void aStatementThatHasChangedSinceIsShownAndNotRun() {
        plans(List.of("CREATE TABLE one"), List.of());
        next();
        plans(List.of("CREATE TABLE other"), List.of());

        next();

        assertThat(changes()).isEmpty();
        assertThat(added).isFalse();
        assertThat(model.preview.get().plan().targets().get(0).statements()).containsExactly("CREATE TABLE other");
        assertThat(model.activity.fault.get().message()).contains("the plan has changed");
    }

    @Test
    void leaveToEmptyCoversOnlyTheTablesThatWereShown() {
        plans(List.of(), List.of(NEW));
        next();
        next();
        assertThat(model.activity.fault.get().message()).contains("would empty tables");

        model.mayEmpty.set(true);
        plans(List.of(), List.of(NEW, Statuses.table("another")));
        next();
        next();
        assertThat(changes()).isEmpty();

        model.mayEmpty.set(true);
        next();
        assertThat(changes()).containsExactly(new TablesChange(PATTERN, List.of(), false, true, false));
    }

    @Test
    void aTypedPatternJoinsTheChosenTablesOnceItIsOne() {
        plans(List.of(), List.of());
        model.pattern.set("sales");
        next();
        assertThat(model.activity.fault.get().message()).isEqualTo("sales is not a pattern of tables.");

        model.pattern.set(" sales.* ");
        next();
        next();
        assertThat(changes())
                .singleElement()
                .extracting(TablesChange::add)
                .isEqualTo(List.of(PATTERN.get(0), "sales.*"));
    }

    @Test
    void aPipelineWithNoLoadIsNotOfferedWhatItsPatternsMatch() {
        TableName other = new TableName("sales", "orders");
        appliance.on(SchemaRoutes.LIST, none -> new SchemaList(List.of(), List.of()));
        appliance.on(
                Routes.LIST_TABLES,
                request ->
                        new TableList(List.of(new TableSummary(PRESENT, 0, null), new TableSummary(other, 0, null))));

        model.list();

        assertThat(model.tables.rows.shown()).extracting(TableSummary::table).containsExactly(other);
    }

    private void next() {
        model.next(() -> added = true);
    }

    private void plans(List<String> statements, List<TableName> holdingRows) {
        PipelinePlan plan = new PipelinePlan(
                List.of(NEW),
                List.of(),
                List.of(new PipelinePlan.TargetPlan(
                        Statuses.TARGET,
                        statements.isEmpty() ? List.of() : List.of(NEW),
                        statements,
                        holdingRows,
                        1,
                        null)));
        appliance.on(
                SchemaRoutes.CHANGE_TABLES,
                change -> new TablesResult(
                        holdingRows.isEmpty() || change.emptyTargets()
                                ? TablesResult.Outcome.CHANGED
                                : TablesResult.Outcome.NEEDS_CONFIRMATION,
                        List.of(NEW),
                        List.of(),
                        plan));
    }

    private List<TablesChange> changes() {
        return appliance.sent(SchemaRoutes.CHANGE_TABLES).stream()
                .filter(change -> !change.dryRun())
                .toList();
    }
}
