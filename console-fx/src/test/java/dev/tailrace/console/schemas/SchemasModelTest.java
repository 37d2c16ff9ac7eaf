package dev.tailrace.console.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemasModelTest {
    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final SchemasModel model = new SchemasModel(appliance.link(), Statuses.PIPELINE);

    @BeforeEach
    void list() {
        appliance.on(
                SchemaRoutes.LIST,
                none -> new SchemaList(
                        List.of(
                                entry("one", "a", TableProgress.State.IN_STEP),
                                entry("one", "b", TableProgress.State.IN_STEP),
                                entry("two", "b", TableProgress.State.IN_STEP),
                                entry("one", "c", TableProgress.State.HELD)),
                        List.of(new SchemaEvent(
                                "1",
                                "two",
                                Statuses.table("b"),
                                Instant.EPOCH,
                                "",
                                SchemaEvent.Kind.CARRIED,
                                "Column note is new.",
                                List.of()))));
        model.tables.refresh();
    }

    @Test
    void whatWaitsComesFirstAndThenWhatChangedLast() {
        assertThat(shown()).containsExactly("c on one", "b on two", "a on one", "b on one");
        assertThat(SchemasModel.summary(model.tables.value.get())).isEqualTo("Held: 1 · In step: 3");
    }

    @Test
    void aSearchLooksInTheHistoryOfEachTargetsTable() {
        model.rows.search.set("note");

        assertThat(shown()).containsExactly("b on two");
    }

    @Test
    void statesThatMayBeOldSaySo() {
        assertThat(SchemasModel.caveat(PipelineSummary.of(Statuses.status(PipelineState.STREAMING))))
                .isNull();
        assertThat(SchemasModel.caveat(PipelineSummary.of(Statuses.status(PipelineState.PAUSED)))
                        .title())
                .isEqualTo("shop is paused.");
    }

    private List<String> shown() {
        return model.rows.shown().stream()
                .map(row -> row.table().table().name() + " on " + row.table().target())
                .toList();
    }

    private static SchemaList.Entry entry(String target, String table, TableProgress.State state) {
        return new SchemaList.Entry(target, Statuses.table(table), Statuses.progress(table, state));
    }
}
