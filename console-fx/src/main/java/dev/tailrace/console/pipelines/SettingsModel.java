package dev.tailrace.console.pipelines;

import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.ValueMappings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The settings of a stored pipeline that change without a reload. */
final class SettingsModel {
    final TuningModel tuning = new TuningModel();

    private final Map<String, MappingsModel> byTarget = new HashMap<>();
    private List<?> shown = List.of();

    /** Adding a table or a rule changes the spec too, and must not undo what is being typed. */
    void show(PipelineSpec spec) {
        List<?> stored = Arrays.asList(
                spec.loadWorkers(),
                spec.lagGoalSeconds(),
                spec.compare(),
                spec.addNewTables(),
                spec.targets().stream()
                        .map(target -> Map.entry(target.connection(), target.mappings()))
                        .toList());
        if (stored.equals(shown)) {
            return;
        }
        shown = stored;
        tuning.show(spec);
        spec.targets().forEach(target -> mappings(target.connection()).show(target.mappings()));
    }

    MappingsModel mappings(String target) {
        return byTarget.computeIfAbsent(target, any -> new MappingsModel());
    }

    /**
     * The settings as they stand, to be put into the spec as it is when they are saved. All else in that stays, and any thread may do it.
     *
     * @throws FaultException when a setting is not valid
     */
    UnaryOperator<PipelineSpec> edit() {
        Integer loadWorkers = tuning.loadWorkers();
        Integer lagGoal = tuning.lagGoalSeconds();
        CompareSettings compare = tuning.schedule.settings();
        boolean addNewTables = tuning.addNewTables.get();
        Map<String, ValueMappings> values = new HashMap<>();
        byTarget.forEach((target, model) -> values.put(target, model.mappings()));
        return spec -> new PipelineSpec(
                spec.name(),
                spec.agent(),
                spec.source(),
                spec.tables(),
                spec.targets().stream()
                        .map(target -> new PipelineSpec.TargetSpec(
                                target.connection(),
                                target.schema(),
                                values.getOrDefault(target.connection(), target.mappings()),
                                target.nameCase(),
                                target.rules()))
                        .toList(),
                loadWorkers,
                lagGoal,
                compare,
                addNewTables,
                spec.reverse());
    }
}
