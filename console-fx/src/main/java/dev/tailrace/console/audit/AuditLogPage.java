package dev.tailrace.console.audit;

import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Who did what, newest first. */
public final class AuditLogPage {
    private AuditLogPage() {}

    public static Node of(Workspace workspace) {
        AuditModel model = new AuditModel(workspace.link());
        Grid<AuditEntry> grid = new Grid<>(
                        "The audit log",
                        model.rows,
                        Banners.empty(
                                Feather.SEARCH, "No entry matches", "Try a user, a name or one word of an action."))
                .text("Time", 170, entry -> Texts.time(entry.at()))
                .text("Who", 200, AuditModel::who)
                .text("Action", 170, AuditModel::action)
                .text("Subject", 170, AuditEntry::subject)
                .column(
                        "Outcome",
                        110,
                        Comparator.comparing(AuditModel::outcome),
                        entry -> Texts.badge(entry.map(AuditModel::outcome), entry.map(AuditModel::tone)))
                .text("Detail", 220, AuditEntry::detail)
                .onOpen(entry -> show(workspace, entry));
        VBox root = Layout.page(
                Layout.header("Audit log", "Every sign-in, every change and every refusal of a role, for 400 days."),
                Layout.showing(model.fault, fault -> Banners.of(Tone.DANGER, fault)),
                Layout.row(
                        Controls.search(model.search, "Search the audit log"),
                        Layout.spacer(),
                        Layout.when(model.more, Controls.button("Show older", Feather.CHEVRONS_DOWN, model::older)),
                        grid.action("Open", Feather.ARROW_RIGHT, any -> true, entry -> show(workspace, entry))),
                grid.table());
        Layout.everySecond(root, model::refresh);
        return root;
    }

    private static void show(Workspace workspace, AuditEntry entry) {
        workspace
                .dialogs()
                .tell(
                        AuditModel.action(entry),
                        Texts.facts(Stream.of(
                                        Map.entry("Time", Texts.time(entry.at())),
                                        Map.entry("Who", AuditModel.who(entry)),
                                        Map.entry("From", entry.address()),
                                        Map.entry("Subject", entry.subject()),
                                        Map.entry("Outcome", entry.outcome()),
                                        Map.entry("Detail", entry.detail()))
                                .filter(fact -> !fact.getValue().isEmpty())
                                .toList()));
    }
}
