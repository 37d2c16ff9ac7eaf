package dev.tailrace.console.cutover;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.CutoverTarget;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A cut-over's progress, and then its report. */
public final class CutoverTab {
    private enum View {
        LACKING,
        COUNTERS
    }

    private final Workspace workspace;
    private final CutoverModel model;
    private final ObservableValue<Boolean> running;
    private final VBox root;

    /** {@code possible} is whether the pipeline is in a state to be cut over. */
    public CutoverTab(Workspace workspace, String pipeline, CutoverModel model, ObservableValue<Boolean> possible) {
        this.workspace = workspace;
        this.model = model;
        running = model.cutover.map(now -> now.state() == Cutover.State.RUNNING).orElse(false);
        Node verdict = Banners.live(
                model.last.value.map(CutoverModel::verdict),
                Layout.when(running, Controls.bar(model.cutover.map(CutoverTab::percent))),
                Controls.busy(model.activity),
                workspace.forRole(
                        UserRole.OPERATOR,
                        Layout.when(running, Controls.button("Cancel cut-over", null, model::cancel)),
                        Layout.when(
                                running.flatMap(busy -> possible.map(can -> can && !busy)),
                                Layout.whole(Layout.row(
                                        Controls.button(
                                                "Script…",
                                                Feather.FILE_TEXT,
                                                () -> model.script(script -> CutoverDialogs.script(workspace, script))),
                                        Controls.primary(
                                                "Cut over…",
                                                Feather.FLAG,
                                                () -> CutoverDialogs.options(workspace, pipeline, model)))))));
        ScrollPane account = Layout.scrolling(Layout.styled(
                Layout.showing(
                        model.last.value, last -> last.cutover() == null ? stepsToCome() : account(last.cutover())),
                "inset"));
        account.setFocusTraversable(true);
        account.setAccessibleText("The cut-over's steps");
        root = Layout.styled(
                Layout.column(
                        Banners.faultOf(model.last),
                        verdict,
                        Banners.faultOf(model.activity),
                        Layout.shrinking(Layout.growing(Layout.styled(
                                Layout.evenly(
                                        account, Layout.when(model.cutover.map(CutoverTab::hasLists), lists(possible))),
                                "apart")))),
                "tab-body");
    }

    public Node root() {
        return root;
    }

    private static int percent(Cutover cutover) {
        long done = cutover.steps().stream()
                .filter(step ->
                        step.outcome() != CutoverStep.Outcome.PENDING && step.outcome() != CutoverStep.Outcome.RUNNING)
                .count();
        return (int) (100 * done / Math.max(1, cutover.steps().size()));
    }

    private static boolean hasLists(Cutover cutover) {
        return cutover.targets().stream()
                .anyMatch(
                        target -> !target.gaps().isEmpty() || !target.counters().isEmpty());
    }

    private static Node stepsToCome() {
        return Layout.styled(
                new VBox(CutoverStep.Kind.of(false).stream()
                        .map(kind -> step(new CutoverStep(kind, CutoverStep.Outcome.PENDING, "")))
                        .toArray(Node[]::new)),
                "checklist");
    }

    private static Node account(Cutover cutover) {
        VBox list = Layout.styled(new VBox(), "checklist");
        cutover.reasons().forEach(reason -> list.getChildren().add(Banners.of(Tone.DANGER, reason)));
        cutover.steps().forEach(step -> list.getChildren().add(step(step)));
        for (CutoverTarget target : cutover.targets()) {
            target.notes().forEach(note -> list.getChildren().add(Texts.muted(target.target() + ": " + note)));
            if (target.unlisted() > 0) {
                list.getChildren()
                        .add(Texts.muted(
                                target.target() + ": " + Figures.count(target.unlisted()) + " more are not listed."));
            }
        }
        return list;
    }

    private static Node step(CutoverStep step) {
        Node icon = switch (step.outcome()) {
            case PASSED -> Banners.icon(Tone.SUCCESS);
            case FAILED -> Banners.icon(Tone.DANGER);
            case RUNNING -> mark(Feather.ARROW_RIGHT_CIRCLE, Tone.ACCENT);
            case PENDING -> mark(Feather.CIRCLE, Tone.NEUTRAL);
            case SKIPPED -> mark(Feather.MINUS_CIRCLE, Tone.NEUTRAL);
        };
        VBox words = new VBox(Layout.row(
                Texts.label(step.kind().title(), Styles.TEXT_BOLD),
                Texts.label(Texts.words(step.outcome()), Styles.TEXT_SMALL, Styles.TEXT_MUTED)));
        if (!step.summary().isEmpty()) {
            words.getChildren().add(Texts.paragraph(step.summary(), Styles.TEXT_SMALL));
        }
        return Layout.styled(new HBox(icon, Layout.growing(words)), "check");
    }

    private static Node mark(Ikon icon, Tone tone) {
        return Layout.styled(new FontIcon(icon), "toned", tone.style());
    }

    private Region lists(ObservableValue<Boolean> possible) {
        ObjectProperty<View> view = new SimpleObjectProperty<>(View.LACKING);
        Grid<CutoverModel.On<Gap>> gaps = new Grid<>(
                        "What the targets lack. Space accepts the selected ones.",
                        model.gaps,
                        Texts.label("Nothing is listed as lacking.", Styles.TEXT_MUTED))
                .column(
                        "Accept",
                        270,
                        Comparator.comparing(gap -> gap.it().name()),
                        gap -> Controls.enabled(
                                possible,
                                Layout.styled(
                                        Controls.tick(
                                                gap.map(now -> now.it().name()),
                                                gap.map(now -> now.it().item()),
                                                model.accepted),
                                        "legible")))
                .text("Kind", 100, gap -> Texts.words(gap.it().kind()))
                .text("Lacking on", 120, CutoverModel.On::target)
                .onOpen(this::tell)
                .onSpace(rows -> {
                    if (possible.getValue()) {
                        model.accepted.toggle(CutoverModel.items(rows));
                    }
                });
        Grid<CutoverModel.On<CounterMove>> counters = new Grid<>(
                        "Sequences and auto-increments",
                        model.counters,
                        Texts.label("No counter is listed.", Styles.TEXT_MUTED))
                .text("Counter", 220, move -> move.it().name())
                .text("Target", 110, CutoverModel.On::target)
                .column(
                        "Gives next",
                        160,
                        null,
                        move -> Texts.bound(move.map(now -> now.it().moved()
                                ? now.it().was() + " → " + now.it().next()
                                : now.it().next())));
        model.counters.search.bind(model.gaps.search);
        ObservableValue<Boolean> lacking = view.isEqualTo(View.LACKING);
        ObservableValue<Boolean> accepting = lacking.flatMap(shown ->
                possible.flatMap(can -> model.cutover.map(now -> shown && can && CutoverModel.awaitsAcceptance(now))));
        return Layout.column(
                Layout.row(
                        Controls.segments(view, List.of(View.values()), Texts::words),
                        Controls.search(model.gaps.search, "Search the report"),
                        Layout.spacer(),
                        Layout.when(
                                accepting,
                                Controls.button(
                                        "Accept shown",
                                        null,
                                        () -> model.accepted.tick(CutoverModel.items(model.gaps.shown()), true)))),
                Layout.when(lacking, Layout.styled(gaps.table(), Styles.DENSE)),
                Layout.when(accepting, Texts.muted("Tick what the targets may go without, and cut over again.")),
                Layout.when(view.isEqualTo(View.COUNTERS), Layout.styled(counters.table(), Styles.DENSE)));
    }

    private void tell(CutoverModel.On<Gap> gap) {
        workspace
                .dialogs()
                .tell(
                        Texts.words(gap.it().kind()) + " " + gap.it().name(),
                        Texts.paragraph("The source has it, and " + gap.target() + " lacks it. "
                                + Objects.toString(gap.it().detail(), "")));
    }
}
