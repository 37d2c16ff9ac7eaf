package dev.tailrace.console.releases;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.releases.Download;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.releases.VersionWindow;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The installers that the appliance serves, and the releases that may join it. */
public final class DownloadsPage {
    private DownloadsPage() {}

    public static Node of(Workspace workspace) {
        Watched<List<Download>> downloads = new Watched<>(
                workspace.link(),
                client -> client.call(UpkeepRoutes.LIST_DOWNLOADS).downloads());
        Watched<VersionWindow> window =
                new Watched<>(workspace.link(), client -> client.call(UpkeepRoutes.VERSION_WINDOW));
        RowsModel<Download> rows = new RowsModel<>(
                Download::name, download -> download.name() + " " + holds(download) + " " + download.platform());
        downloads.value.subscribe(rows::show);
        Saving saving = new Saving(workspace);
        Node none = Banners.empty(
                Feather.PACKAGE,
                "No installers yet",
                "On the appliance's machine, import an air-gap bundle with tailrace-appliance import-bundle.");
        Grid<Download> grid = new Grid<>("Downloads", rows, Banners.placeholder(downloads, none))
                .text("File", 440, Download::name)
                .text("Installs", 200, DownloadsPage::holds)
                .text("Platform", 140, download -> Objects.requireNonNullElse(download.platform(), "–"))
                .column(
                        "Size",
                        110,
                        Comparator.comparing(Download::bytes),
                        download -> Texts.bound(download.map(each -> Figures.bytes(each.bytes()))))
                .onOpen(saving::save);
        VBox root = Layout.page(
                Layout.header("Downloads", "Installers from a signed bundle. Each is checked as it is saved."),
                Layout.showing(
                        window.value,
                        now -> Layout.styled(
                                Layout.row(
                                        Layout.growing(Texts.paragraph(Figures.window(now))),
                                        Layout.spacer(),
                                        workspace.forRole(
                                                UserRole.ADMIN,
                                                Controls.button(
                                                        "Version window…",
                                                        Feather.SLIDERS,
                                                        () -> edit(workspace, now, window::refresh)))),
                                "tile")),
                saving.outcome(),
                Layout.row(
                        Controls.search(rows.search, "Search downloads"),
                        grid.sortMenu("As listed"),
                        Layout.spacer(),
                        Controls.busy(saving.activity),
                        grid.action("Save…", Feather.DOWNLOAD, any -> true, saving::save)),
                grid.table());
        Layout.everySecond(root, () -> {
            downloads.refresh();
            window.refresh();
        });
        return root;
    }

    private static String holds(Download download) {
        if (download.platform() == null) {
            return "–";
        }
        return download.component() == null
                ? "Any component"
                : download.component().equals("console") ? "Console and command line" : "The " + download.component();
    }

    private static void edit(Workspace workspace, VersionWindow window, Runnable saved) {
        StringProperty oldest = new SimpleStringProperty(
                Objects.requireNonNullElse(window.policy().oldest(), ""));
        StringProperty blocked =
                new SimpleStringProperty(String.join(", ", window.policy().blocked()));
        workspace.submit(
                new Dialogs.Question("Which releases may join", "Save", Dialogs.Harm.NONE, ""),
                Layout.column(
                        Texts.paragraph(
                                "Agents and brokers that have joined go on working, and are shown as too old or blocked."),
                        Layout.evenly(
                                Controls.field(
                                        "Oldest", Controls.text(oldest, "Two minor releases back"), "Such as 1.2.0."),
                                Controls.field(
                                        "Blocked", Controls.text(blocked, "None"), "Separate several by commas."))),
                () -> new VersionPolicy(
                        oldest.get().isBlank() ? null : oldest.get(),
                        Stream.of(blocked.get().split("[,\\s]+"))
                                .filter(release -> !release.isEmpty())
                                .toList()),
                (client, policy) -> client.call(UpkeepRoutes.SET_VERSION_POLICY, policy),
                changed -> saved.run());
    }
}
