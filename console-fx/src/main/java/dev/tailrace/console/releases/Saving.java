package dev.tailrace.console.releases;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.releases.Download;
import dev.tailrace.client.files.DownloadFile;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import java.nio.file.Path;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Saves downloads, one at a time, and says what came of the last. */
public final class Saving {
    final Activity activity;

    private final Workspace workspace;
    private final ObjectProperty<Path> saved = new SimpleObjectProperty<>();

    Saving(Workspace workspace) {
        this.workspace = workspace;
        activity = new Activity(workspace.link());
    }

    /** The installers of one component, for a dialog that adds one. */
    public static Node offer(Workspace workspace, String component) {
        Saving saving = new Saving(workspace);
        Watched<List<Download>> fitting = new Watched<>(
                workspace.link(),
                client -> client.call(UpkeepRoutes.LIST_DOWNLOADS).downloads().stream()
                        .filter(download -> download.installs(component))
                        .toList());
        fitting.refresh();
        return Layout.showing(fitting.value, all -> {
            if (all.isEmpty()) {
                return Texts.muted("The appliance has no installer to offer. See Downloads.");
            }
            ObjectProperty<Download> chosen = new SimpleObjectProperty<>(all.get(0));
            HBox row = Layout.row(
                    Layout.growing(Controls.field(
                            "Installer",
                            Controls.choice(chosen, all, Download::name),
                            "Copy it to that machine, and install it first.")),
                    Controls.busy(saving.activity),
                    Controls.button("Save…", Feather.DOWNLOAD, () -> saving.save(chosen.get())));
            return Layout.column(Layout.styled(row, "low"), saving.outcome());
        });
    }

    void save(Download download) {
        workspace.files().create(download.name(), file -> {
            saved.set(null);
            activity.call(
                    client -> {
                        DownloadFile.save(
                                download, file, into -> client.fetch(UpkeepRoutes.DOWNLOAD, download.name(), into));
                        return file;
                    },
                    saved::set);
        });
    }

    Node outcome() {
        return Layout.when(
                saved.isNotNull().or(activity.fault.isNotNull()),
                new VBox(
                        Banners.faultOf(activity),
                        Layout.showing(saved, file -> Texts.muted("Saved and checked: " + file))));
    }
}
