package dev.tailrace.engine.health;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.engine.threads.Scheduler;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What is amiss with one pipeline just now. It is safe for use by many threads. */
public final class Warnings {
    /** A warning that comes and goes is logged no more often than this. */
    private static final long REPEAT_MILLIS = TimeUnit.MINUTES.toMillis(10);

    private final Consumer<String> log;
    private final Scheduler scheduler;

    private record Shown(Fault warning, String kind) {}

    private final Map<String, Shown> current = new TreeMap<>();
    private final Map<String, Long> loggedAt = new HashMap<>();

    public Warnings(Consumer<String> log, Scheduler scheduler) {
        this.log = log;
        this.scheduler = scheduler;
    }

    /** Shows a warning in place of the last on that subject, or with null takes it away. */
    public void set(String subject, @Nullable Fault warning) {
        set(subject, warning, 0);
    }

    /** The same, for a warning that is logged again at each new stage. */
    public synchronized void set(String subject, @Nullable Fault warning, int stage) {
        if (warning == null) {
            current.remove(subject);
            return;
        }
        String kind = subject + "/" + warning.code() + "/" + stage;
        Shown was = current.put(subject, new Shown(warning, kind));
        Long at = loggedAt.get(kind);
        if ((was == null || !was.kind.equals(kind)) && (at == null || scheduler.millisSince(at) >= REPEAT_MILLIS)) {
            loggedAt.put(kind, scheduler.nanos());
            log.accept(warning.toString());
        }
    }

    /** The gravest first, which is the last in the catalogue. */
    public synchronized List<Fault> all() {
        return current.values().stream()
                .map(Shown::warning)
                .sorted(Comparator.comparing((Fault warning) -> PipelineWarning.valueOf(warning.code()))
                        .reversed())
                .toList();
    }
}
