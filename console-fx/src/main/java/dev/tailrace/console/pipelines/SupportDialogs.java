package dev.tailrace.console.pipelines;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.diagnostics.Diagnostics;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.client.files.DiagnosticsFile;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import javafx.scene.layout.VBox;

/** Gathering what support needs to know of a pipeline. */
final class SupportDialogs {
    private SupportDialogs() {}

    static void diagnostics(Workspace workspace, PipelineModel model) {
        workspace
                .files()
                .create(
                        model.name + "-diagnostics.zip",
                        file -> model.activity.call(
                                client -> {
                                    Diagnostics diagnostics = client.callFor(UpkeepRoutes.DIAGNOSE, model.name);
                                    DiagnosticsFile.write(diagnostics, file);
                                    return diagnostics.missing();
                                },
                                missing -> {
                                    VBox body = Layout.column(
                                            Texts.paragraph(
                                                    file
                                                            + " has the pipeline's logs, status and configuration. It holds no row, password or key."));
                                    missing.forEach(part -> body.getChildren()
                                            .add(Banners.of(
                                                    Tone.WARNING,
                                                    part.name() + " is missing.",
                                                    Banners.words(part.reason()))));
                                    workspace.dialogs().tell("Diagnostics saved", body);
                                }));
    }

    static boolean hasUnreadRecord(PipelineStatus status) {
        Fault fault = status.fault();
        return fault != null && (fault.is(PipelineFault.LOG_RECORD_UNKNOWN) || fault.is(PipelineFault.LOG_DAMAGED));
    }

    static void saveRawLog(Workspace workspace, String pipeline) {
        workspace.attempt(
                new Dialogs.Question(
                        "Save the record that could not be read?", "Save it on the agent", Dialogs.Harm.NONE, ""),
                Texts.paragraph(
                        "Its raw bytes may hold rows, so they stay in the agent's data folder, and are deleted after 24 hours."),
                client -> client.callFor(UpkeepRoutes.SAVE_RAW_LOG, pipeline),
                saved -> workspace
                        .dialogs()
                        .tell(
                                "Saved " + Figures.bytes(saved.bytes()) + " on the agent's machine",
                                Layout.column(
                                        Texts.code("the file's path", saved.file(), 3),
                                        Texts.muted("It is there until " + Texts.time(saved.keptUntil()) + "."))));
    }
}
