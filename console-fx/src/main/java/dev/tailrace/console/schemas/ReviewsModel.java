package dev.tailrace.console.schemas;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** The tables of a pipeline that wait for an operator, one at a time: decisions first. */
public final class ReviewsModel {
    /** Null when none waits. It stays the same table while others come and go. */
    public final ObjectProperty<TableOnTarget> current = new SimpleObjectProperty<>();

    /** As "2 of 5"; empty when there is only one. */
    final StringProperty place = new SimpleStringProperty("");

    private List<TableOnTarget> waiting = List.of();

    public void show(@Nullable PipelineStatus status) {
        waiting = Stream.ofNullable(status)
                .filter(now -> takesOrders(now.state()))
                .flatMap(TableOnTarget::in)
                .filter(table -> table.standing().needsOperator())
                .sorted(Comparator.comparing(TableOnTarget::standing)
                        .thenComparing(TableOnTarget::table)
                        .thenComparing(TableOnTarget::target))
                .toList();
        turnTo(Math.max(0, index()));
    }

    /** Whether a pipeline's fault is only that of a table here, which says more about it. */
    public static boolean explains(PipelineStatus status) {
        Fault fault = status.fault();
        return fault != null
                && status.state() == PipelineState.DEGRADED
                && TableOnTarget.in(status)
                        .anyMatch(table -> table.standing().needsOperator() && fault.equals(table.fault()));
    }

    /** A stopped pipeline loads every table afresh, whatever its state was. */
    static boolean takesOrders(PipelineState state) {
        return state != PipelineState.STOPPED && state != PipelineState.ARCHIVED;
    }

    /** Goes round. */
    void turn(int by) {
        turnTo(Math.floorMod(index() + by, Math.max(1, waiting.size())));
    }

    private int index() {
        return current.get() == null
                ? -1
                : waiting.stream()
                        .map(TableOnTarget::key)
                        .toList()
                        .indexOf(current.get().key());
    }

    private void turnTo(int index) {
        current.set(waiting.isEmpty() ? null : waiting.get(index));
        place.set(waiting.size() < 2 ? "" : Figures.count(index + 1L) + " of " + Figures.count(waiting.size()));
    }
}
