package dev.tailrace.console.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.ValueMappings;
import dev.tailrace.api.pipelines.ValueMappings.Kind;
import dev.tailrace.api.pipelines.ValueMappings.Mapping;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.rules.NameCase;
import dev.tailrace.api.rules.TableRule;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsModelTest {
    private static final PipelineSpec.SourceSpec SOURCE =
            new PipelineSpec.SourceSpec("shop", "directlog", "vault", "/mnt/binlog", "near-1");
    private static final ValueMappings NO_NAN = ValueMappings.NONE.with(Kind.NAN, Mapping.ZERO);
    private static final PipelineSpec.TargetSpec ONE = new PipelineSpec.TargetSpec("one", "copy", NO_NAN);
    private static final PipelineSpec.TargetSpec TWO = new PipelineSpec.TargetSpec(
            "two", null, NO_NAN, NameCase.LOWER, List.of(TableRule.of("a.*").withExclude(List.of("notes"))));

    private final SettingsModel model = new SettingsModel();

    @Test
    void savingWithNoEditDropsNothing() {
        PipelineSpec spec = spec("a.*", ONE, TWO);
        model.show(spec);

        assertThat(model.edit().apply(spec)).isEqualTo(spec);
    }

    @Test
    void aMappingChangesItsOwnTargetAndKeepsWhatAFileHasChangedMeanwhile() {
        model.show(spec("a.*", ONE));
        model.mappings("one").of(Kind.ZERO_DATE).set(Mapping.NULL);

        assertThat(model.edit().apply(spec("b.*", TWO, ONE)))
                .isEqualTo(spec(
                        "b.*",
                        TWO,
                        new PipelineSpec.TargetSpec("one", "copy", NO_NAN.with(Kind.ZERO_DATE, Mapping.NULL))));
    }

    @Test
    void aTableThatIsAddedMeanwhileUndoesNothingThatWasTyped() {
        model.show(spec("a.*", ONE));
        model.tuning.addNewTables.set(true);

        model.show(spec("b.*", ONE));

        assertThat(model.edit().apply(spec("b.*", ONE)).addNewTables()).isTrue();
    }

    @Test
    void aNumberOutOfRangeIsRefusedByName() {
        model.tuning.loadWorkers.set("65");

        assertThatThrownBy(model::edit)
                .isInstanceOf(FaultException.class)
                .hasMessageContaining("Load workers cannot be 65");
    }

    private static PipelineSpec spec(String tables, PipelineSpec.TargetSpec... targets) {
        return new PipelineSpec(
                "p",
                "edge-1",
                SOURCE,
                List.of(tables),
                List.of(targets),
                3,
                45,
                new CompareSettings(3600L, "02:30", 500L, 10),
                null,
                new Reverse("q", Reverse.Conflicts.PREFERRED_SIDE, "shop"));
    }
}
