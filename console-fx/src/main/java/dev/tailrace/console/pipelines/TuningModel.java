package dev.tailrace.console.pipelines;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.console.compares.ScheduleModel;
import dev.tailrace.console.parts.Typed;
import java.util.Objects;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The settings of a pipeline that can change while it runs, as they are typed. */
public final class TuningModel {

    public final StringProperty lagGoal = new SimpleStringProperty("");
    public final StringProperty loadWorkers = new SimpleStringProperty("");

    public final ScheduleModel schedule = new ScheduleModel();
    public final BooleanProperty addNewTables = new SimpleBooleanProperty();

    void show(PipelineSpec spec) {
        schedule.show(spec.compareSettings());
        addNewTables.set(spec.addNewTables() != null);
        lagGoal.set(Objects.toString(spec.lagGoalSeconds(), ""));
        loadWorkers.set(Objects.toString(spec.loadWorkers(), ""));
    }

    /**
     * Null leaves it to the agent.
     *
     * @throws FaultException when it is not a number in its range
     */
    public @Nullable Integer loadWorkers() {
        return Typed.number("Load workers", loadWorkers.get(), PipelineSpec.MAX_LOAD_WORKERS);
    }

    /** As {@link #loadWorkers()}. */
    public @Nullable Integer lagGoalSeconds() {
        return Typed.number("Lag goal", lagGoal.get(), PipelineSpec.MAX_LAG_GOAL_SECONDS);
    }
}
