package dev.tailrace.console.pipelines;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Navigation;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** On a pipeline's page: the one that runs the other way, and the conflicts on both sides. It takes no room where there is none. */
final class OtherWay {
    private static final List<String> HEADINGS = List.of(
            "Conflicts on",
            "Both inserted",
            "Both updated",
            "Update against delete",
            "Own write stood",
            "Latest",
            "Each is recorded in");

    private OtherWay() {}

    static Node of(Navigation navigation, ObservableValue<PipelineStatus> status) {
        ObservableValue<Counterpart> other = status.map(PipelineStatus::counterpart);
        ObservableValue<PipelineState> state = other.map(Counterpart::state);
        Label policy = Texts.muted("");
        policy.textProperty().bind(other.map(OtherWayModel::policy));
        Node heading = Layout.row(
                Layout.styled(new FontIcon(Feather.REPEAT), "medium", "toned", Tone.ACCENT.style()),
                Layout.growing(new VBox(
                        Layout.row(
                                Texts.bound(other.map(now -> "The other direction: " + now.name()), Styles.TEXT_BOLD),
                                Texts.badge(
                                        state.map(Texts::words),
                                        state.map(Health::stateTone).orElse(Tone.NEUTRAL))),
                        policy)),
                Controls.button(
                        "Open it",
                        Feather.ARROW_RIGHT,
                        () -> navigation.pipeline(other.getValue().name())));
        return Layout.when(
                other.map(any -> true),
                Layout.styled(
                        new VBox(
                                heading,
                                Layout.showing(
                                        status.map(OtherWayModel::sides).map(sides -> sides.isEmpty() ? null : sides),
                                        OtherWay::conflicts)),
                        "checklist",
                        "tile"));
    }

    private static Node conflicts(List<OtherWayModel.Side> sides) {
        GridPane grid = Layout.styled(new GridPane(), "facts", "counts");
        HEADINGS.forEach(
                heading -> grid.addRow(0, Layout.whole(Texts.label(heading, Styles.TEXT_SMALL, Styles.TEXT_MUTED))));
        for (OtherWayModel.Side side : sides) {
            ConflictCounts counts = side.counts();
            List<String> cells = List.of(
                    side.connection(),
                    Figures.count(counts.bothInserted()),
                    Figures.count(counts.bothUpdated()),
                    Figures.count(counts.updateAgainstDelete()),
                    Figures.count(counts.discarded()),
                    counts.lastAt() == null ? "–" : Texts.time(counts.lastAt()),
                    counts.recordedIn());
            int row = grid.getRowCount();
            for (int column = 0; column < cells.size(); column++) {
                Label cell = Texts.label(cells.get(column));
                cell.setAccessibleText(HEADINGS.get(column) + " " + cells.get(column));
                grid.add(cell, column, row);
            }
        }
        return grid;
    }
}
