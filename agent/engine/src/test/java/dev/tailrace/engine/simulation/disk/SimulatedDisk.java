package dev.tailrace.engine.simulation.disk;

import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;
import dev.tailrace.engine.stored.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An agent's volume. It outlives the agent's processes, each of which {@linkplain #mount mounts} it. */
public final class SimulatedDisk {
    private record Damage(Path file, Span span) {}

    private final Timeline timeline;
    private final Folders folders = new Folders();
    private final Map<Inode, Path> vanished = new LinkedHashMap<>();
    private final List<Damage> damage = new ArrayList<>();
    private Duration latency = Duration.ZERO;
    private long totalBytes = 100L << 30;
    private long othersBytes;
    private boolean failsNext;
    private boolean broken;

    public SimulatedDisk(Timeline timeline) {
        this.timeline = timeline;
    }

    public Disk mount(SimulatedProcess process) {
        return new Mount(this, folders, process, timeline);
    }

    /** How long a sync usually takes. */
    public void latency(Duration usual) {
        latency = usual;
    }

    public void resize(long bytes) {
        totalBytes = bytes;
    }

    /** Has others fill the volume until this much is free. */
    public void leaveFree(long bytes) {
        timeline.log("the disk has " + bytes + " bytes free");
        othersBytes = totalBytes - usedBytes() - bytes;
    }

    public void freeUp() {
        timeline.log("the disk has room again");
        othersBytes = 0;
    }

    /** The next operation that would change something reports an error, before or after it has. */
    public void failOnce() {
        failsNext = true;
    }

    /** While it is so, nothing can be changed. */
    public void breakDown(boolean broken) {
        timeline.log("the disk " + (broken ? "breaks down" : "works again"));
        this.broken = broken;
    }

    /** Of the agent's files. */
    public long usedBytes() {
        return folders.files().values().stream().mapToLong(Inode::size).sum();
    }

    /** Whether a loss of power could now keep a write to a file and drop an earlier one. */
    public boolean canReorder() {
        return folders.files().values().stream().anyMatch(file -> file.unsyncedChanges() > 1);
    }

    /** The spool files of all pipelines, oldest first for each. */
    public List<Path> segments() {
        return folders.files().keySet().stream()
                .filter(SimulatedDisk::isSegment)
                .toList();
    }

    /** Flips one bit, which the seed picks. */
    public void rot(Path segment) {
        Inode file = folders.files().get(segment);
        if (file.size() > 0) {
            int at = timeline.random().nextInt(file.size());
            timeline.log("byte " + at + " of " + segment.getFileName() + " rots");
            recordDamage(segment);
            file.flip(at, timeline.random().nextInt(Byte.SIZE));
        }
    }

    /** Deletes a file behind the agent's back. Whoever has it open goes on using it. */
    public void erase(Path segment) {
        timeline.log(segment.getFileName() + " vanishes");
        timeline.met(Hazard.SEGMENT_VANISHED);
        recordDamage(segment);
        vanished.put(folders.files().get(segment), segment);
        folders.erase(segment);
    }

    public void losePower() {
        folders.losePower(timeline);
    }

    /** What a pipeline's spool would hold after any loss of power, had nobody damaged it. */
    public List<Span> syncedSpans(String pipelineId) {
        Map<Inode, Path> files = new LinkedHashMap<>(vanished);
        folders.certain().forEach((path, file) -> files.put(file, path));
        return files.entrySet().stream()
                .filter(file -> isSegment(file.getValue()) && belongsTo(file.getValue(), pipelineId))
                .flatMap(file -> Span.ofSegment(file.getKey().durable()).stream())
                .toList();
    }

    /** What the pipeline's files that rotted or vanished held, or may have come to hold. */
    public List<Span> damagedSpans(String pipelineId) {
        return damage.stream()
                .filter(each -> belongsTo(each.file(), pipelineId))
                .map(Damage::span)
                .toList();
    }

    static boolean isSegment(Path file) {
        return file.toString().endsWith(".spool");
    }

    Duration latency() {
        return latency;
    }

    Disk.Space space() {
        return new Disk.Space(totalBytes, Math.max(0, totalBytes - othersBytes - usedBytes()));
    }

    void throwIfFailing() throws IOException {
        if (failsNext || broken) {
            failsNext = false;
            timeline.met(Hazard.DISK_ERROR);
            throw new IOException("Input/output error");
        }
    }

    private static boolean belongsTo(Path file, String pipelineId) {
        return file.toString().contains(pipelineId);
    }

    private void recordDamage(Path segment) {
        boolean grows = segments().stream()
                .noneMatch(other -> other.getParent().equals(segment.getParent()) && other.compareTo(segment) > 0);
        Span held = Span.ofSegment(folders.files().get(segment).durable()).orElse(new Span(0, Long.MAX_VALUE));
        damage.add(new Damage(segment, grows ? new Span(held.from(), Long.MAX_VALUE) : held));
    }
}
