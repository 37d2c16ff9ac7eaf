package dev.tailrace.agent.diagnostics;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.diagnostics.Diagnostics.Missing;
import dev.tailrace.api.diagnostics.Diagnostics.Part;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.host.logs.RotatingLog;
import dev.tailrace.host.logs.SelfPortrait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The agent's share of a pipeline's diagnostics. Of the pipeline's files it gives names and sizes alone. */
public final class Diagnosis {
    private static final String FILES = "agent/files.txt";
    private static final int MOST_FILES = 2000;

    private final Path pipelines;
    private final RotatingLog log;
    private final String version;

    public Diagnosis(Path pipelines, RotatingLog log, String version) {
        this.pipelines = pipelines;
        this.log = log;
        this.version = version;
    }

    public JobResult of(String pipelineId) {
        List<Part> parts = new ArrayList<>(List.of(Part.json("agent/limits.json", Limits.configured())));
        List<Missing> missing = new ArrayList<>();
        SelfPortrait.add("agent", version, log, parts, missing);
        try (Stream<Path> files = Files.walk(pipelines)) {
            parts.add(new Part(
                    FILES,
                    "free on the volume: " + pipelines.toFile().getUsableSpace() + "\n"
                            + files.filter(file -> pipelines
                                                    .relativize(file)
                                                    .getName(0)
                                                    .toString()
                                                    .equals(pipelineId)
                                            && Files.isRegularFile(file))
                                    .sorted()
                                    .limit(MOST_FILES)
                                    .map(file -> pipelines.relativize(file) + " "
                                            + file.toFile().length() + " "
                                            + Instant.ofEpochMilli(file.toFile().lastModified()) + "\n")
                                    .collect(joining())));
        } catch (IOException | UncheckedIOException e) {
            missing.add(new Missing(
                    FILES,
                    PipelineFault.AGENT_DISK_FAILED.fault(
                            "The files changed while they were listed, or cannot be read.")));
        }
        return new JobResult.Diagnosed(parts, missing);
    }
}
