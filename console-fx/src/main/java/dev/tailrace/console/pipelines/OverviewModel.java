package dev.tailrace.console.pipelines;

import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.RowsModel;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** Every pipeline, with what needs attention first. */
final class OverviewModel {
    final RowsModel<PipelineSummary> rows = new RowsModel<>(
            PipelineSummary::name,
            status -> String.join(
                    " ",
                    status.name(),
                    status.state().name(),
                    Health.agents(status),
                    Objects.toString(Directions.of(status).mark(), ""),
                    Health.route(status),
                    Health.awaitsDecision(status) ? "decision" : "",
                    Health.hasDrift(status) ? "drift" : ""));
    final StringProperty summary = new SimpleStringProperty("");

    OverviewModel(ObservableValue<List<PipelineSummary>> pipelines) {
        pipelines.subscribe(all -> {
            if (all != null) {
                rows.show(all.stream().sorted(Health.BY_URGENCY).toList());
                summary.set(summarise(all));
            }
        });
    }

    private static String summarise(List<PipelineSummary> all) {
        if (all.isEmpty()) {
            return "Each keeps some tables of a source in step on its targets.";
        }
        long troubled = all.stream()
                .filter(status -> Health.concern(status).isPresent())
                .count();
        long streaming = all.stream()
                .filter(status -> status.state() == PipelineState.STREAMING)
                .count();
        return Figures.count(all.size(), "pipeline") + " · " + streaming + " streaming · "
                + (troubled == 0 ? "none needs" : troubled + (troubled == 1 ? " needs" : " need")) + " attention"
                + some(all, Health::awaitsDecision, " waiting for a decision")
                + some(all, Health::hasDrift, " with drift");
    }

    private static String some(List<PipelineSummary> all, Predicate<PipelineSummary> kind, String words) {
        long count = all.stream().filter(kind).count();
        return count == 0 ? "" : " · " + count + words;
    }
}
