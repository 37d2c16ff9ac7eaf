package dev.tailrace.console.parts;

import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.client.files.PipelineFileWriter;
import dev.tailrace.client.files.SavedText;
import dev.tailrace.console.link.Activity;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;

/** Asks for files, and reads and writes them off the FX thread. */
public final class FileChoices {

    private final FilePicker picker;

    public FileChoices(FilePicker picker) {
        this.picker = picker;
    }

    public void open(String title, Consumer<Path> chosen) {
        picker.toOpen(title).ifPresent(chosen);
    }

    public void create(String suggestedName, Consumer<Path> chosen) {
        picker.toSave(suggestedName).ifPresent(chosen);
    }

    /** Reads a small text file, however it was saved. */
    public void read(String title, Activity activity, Consumer<String> text) {
        open(title, file -> activity.run(() -> SavedText.read(file), text));
    }

    /** Shows a pipeline's file, to copy or to save. */
    public void export(Workspace workspace, String pipeline, Activity asking) {
        asking.call(client -> PipelineFileWriter.yaml(client.callFor(Routes.EXPORT_PIPELINE, pipeline)), yaml -> {
            Activity saving = new Activity(workspace.link());
            Node body = Layout.column(
                    Texts.muted("Apply it with tailrace apply -f, or with Import. It holds no password."),
                    Texts.code("the pipeline file", yaml, 16),
                    Banners.faultOf(saving));
            workspace
                    .dialogs()
                    .open(
                            "Pipeline file",
                            body,
                            close -> List.of(
                                    Controls.button("Close", null, close),
                                    Controls.primary(
                                            "Save…",
                                            Feather.SAVE,
                                            () -> picker.toSave(pipeline + ".yaml")
                                                    .ifPresent(file -> save(file, yaml, saving, close)))));
        });
    }

    private static void save(Path file, String text, Activity activity, Runnable saved) {
        activity.run(
                () -> {
                    try {
                        return Files.writeString(file, text);
                    } catch (IOException e) {
                        throw ClientFault.FILE_UNUSABLE.exception(
                                file + " cannot be written: " + PrivateFiles.reason(e) + ".");
                    }
                },
                written -> saved.run());
    }
}
