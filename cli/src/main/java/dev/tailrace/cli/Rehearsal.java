package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.Attachment;
import dev.tailrace.api.Json;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.files.PipelineFile;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

/** Loads what other commands need, so that the {@link ClassArchive} serves them too, whichever command makes it. */
final class Rehearsal {
    private Rehearsal() {}

    static void run() {
        CommandTree.whole().getUsageMessage(CommandLine.Help.Ansi.OFF);
        Json.MAPPER.readerFor(Fault.class);
        for (Route<?, ?> route : Routes.all()) {
            if (route.access().role().isPresent() && route.response() != Attachment.class) {
                Json.MAPPER.writerFor(route.request());
                Json.MAPPER.readerFor(route.response());
            }
        }
        try {
            PipelineFile.read(
                    new ByteArrayInputStream("pipelines:\n  - name: \"a\"\n    tables: [b]\n".getBytes(UTF_8)),
                    "rehearsal",
                    Path.of(""),
                    List.of());
        } catch (FaultException expected) {
            // The pipeline is incomplete, which shows only once the file is parsed.
        }
    }
}
