package dev.tailrace.console.cutover;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverScript;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.layout.VBox;

/** The options of a cut-over, and its script. */
final class CutoverDialogs {
    private CutoverDialogs() {}

    static void options(Workspace workspace, String pipeline, CutoverModel model) {
        Activity starting = new Activity(workspace.link());
        // Accepting what nobody has seen is decided anew each time.
        model.acceptAll.set(false);
        int accepted = model.accepted.ticked.get().size();
        Node body = Layout.column(
                Texts.paragraph(
                        "It checks that the source is quiet, waits until caught up, compares, moves the targets' sequences and auto-increments past the source's, and stops the pipeline. Stop whatever writes to the source first."),
                Controls.check(
                        "First create the remaining indexes, foreign keys, checks and defaults",
                        model.createRemaining,
                        "On each target of the source's engine. Script shows the statements."),
                Controls.check(
                        "Accept all that the targets lack, listed or not",
                        model.acceptAll,
                        "Otherwise a table, view, routine or grant that is not accepted makes it a no-go."),
                Layout.when(
                        model.acceptAll.map(all -> !all && accepted > 0),
                        Texts.muted("It accepts the " + Figures.count(accepted, "item") + " ticked in the report.")),
                Controls.check(
                        "Leave a reverse pipeline running",
                        model.reverse,
                        "It carries what is written to the target back to the source, so that the application can return."),
                Layout.evenly(
                        Controls.field(
                                "Quiet time",
                                Controls.text(model.quiet, CutoverRequest.DEFAULT_QUIET_SECONDS + "s"),
                                "How long the source must go without a change."),
                        Controls.field(
                                "Time limit",
                                Controls.text(model.timeout, "None"),
                                "Such as 30m. After it, the cut-over ends as a no-go.")),
                Banners.of(
                        Tone.WARNING,
                        "A go stops the pipeline.",
                        "Starting it again would load every table afresh. A dry run only judges: it creates, moves and stops nothing."),
                Banners.faultOf(starting));
        workspace
                .dialogs()
                .open(
                        "Cut " + pipeline + " over?",
                        body,
                        close -> List.of(
                                Controls.busy(starting),
                                Controls.button("Cancel", null, close),
                                Controls.button("Dry run", null, () -> model.start(true, starting, close)),
                                Controls.button(
                                        "Cut over now",
                                        null,
                                        () -> model.start(false, starting, close),
                                        Styles.DANGER)));
    }

    static void script(Workspace workspace, CutoverScript script) {
        VBox body =
                Layout.column(Texts.muted("Nothing has been run. Run it yourself, or have the cut-over create these."));
        for (CutoverScript.Target target : script.targets()) {
            body.getChildren().add(Texts.heading(target.target()));
            if (!target.statements().isEmpty()) {
                body.getChildren()
                        .add(Texts.code("the script for " + target.target(), Banners.script(target.statements()), 14));
            } else if (target.unscripted().isEmpty()) {
                body.getChildren().add(Texts.paragraph("It lacks no index, foreign key, check or default."));
            }
            if (!target.unscripted().isEmpty()) {
                String lines = target.unscripted().stream()
                        .map(gap -> Texts.words(gap.kind()) + " " + gap.name()
                                + (gap.detail() == null ? "" : ": " + gap.detail()))
                        .collect(joining("\n"));
                body.getChildren()
                        .add(Layout.lines(
                                Texts.paragraph("It also lacks these, which no statement here creates:"),
                                Texts.code("what is not scripted for " + target.target(), lines, 6)));
            }
        }
        workspace
                .dialogs()
                .openForm(
                        "Remaining indexes, foreign keys, checks and defaults",
                        body,
                        () -> false,
                        close -> List.of(Controls.button("Close", null, close)));
    }
}
