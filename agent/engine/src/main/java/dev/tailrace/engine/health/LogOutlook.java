package dev.tailrace.engine.health;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.spi.source.Retention;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where the log that a pipeline needs is heading, from one reading of it after another. It belongs to one thread at a time. */
public final class LogOutlook {
    /** What may be held on a source that sets no limit of its own. */
    private static final long DEFAULT_BUDGET_BYTES = 16L << 30;

    private static final int PRESSED_PERCENT = 85;
    private static final List<Integer> WARN_HOURS = List.of(1, 6, 24);
    private static final long WINDOW_MILLIS = TimeUnit.MINUTES.toMillis(10);
    private static final long SHORTEST_MILLIS = TimeUnit.SECONDS.toMillis(5);

    /** A few seconds say little of tomorrow, so no estimate reaches further than this many times what it rests on. */
    private static final long FURTHEST_TIMES = 2000;

    /** A hold that keeps up still rises and falls, as the source moves it on in steps. It takes this long to see through that. */
    private static final long SHORTEST_KEEPING_UP_MILLIS = TimeUnit.MINUTES.toMillis(3);

    /**
     * What one reading comes to.
     *
     * @param pressed whether the hold is so near its limit that it must give way
     * @param stage changes as the limit comes nearer
     */
    public record Verdict(
            @Nullable Long limitBytes,
            @Nullable Long secondsLeft,
            boolean pressed,
            @Nullable Fault warning,
            int stage) {}

    private record Sample(long millis, long bytes) {}

    private final @Nullable Long budgetBytes;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private int stage;

    /** A budget applies to a log that is held, also where the source would allow more. */
    public LogOutlook(@Nullable Long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    /**
     * Takes a reading.
     *
     * @param keepingUp whether the pipeline runs and every target is within its lag goal
     */
    public Verdict judge(Retention log, long nanos, boolean keepingUp) {
        Sample now = new Sample(TimeUnit.NANOSECONDS.toMillis(nanos), log.bytes());
        while (!samples.isEmpty() && now.millis - samples.getFirst().millis > WINDOW_MILLIS) {
            samples.removeFirst();
        }
        if (samples.isEmpty() || now.millis - samples.getLast().millis >= 1000) {
            samples.add(now);
        }
        Long limit = limit(log);
        boolean near = limit != null && log.bytes() >= limit / 100.0 * PRESSED_PERCENT;
        double bytesPerSecond = growth(now, keepingUp);
        Long bySize = limit == null || bytesPerSecond <= 0
                ? null
                : (long) (Math.max(0, limit - log.bytes()) / bytesPerSecond);
        if (bySize != null && 1000.0 * bySize > FURTHEST_TIMES * (now.millis - samples.getFirst().millis)) {
            bySize = null;
        }
        Duration expiresIn = keepingUp ? null : log.expiresIn();
        boolean byAge = expiresIn != null && (bySize == null || expiresIn.toSeconds() < bySize);
        Long left = byAge ? Long.valueOf(Math.max(0, requireNonNull(expiresIn).toSeconds())) : bySize;
        // An estimate wavers, so a stage that has been reached is left only when it is well out of sight.
        stage = WARN_HOURS.stream()
                .filter(hours -> left != null && left <= TimeUnit.HOURS.toSeconds(hours) * (hours == stage ? 1.5 : 1))
                .findFirst()
                .orElse(0);
        Fault warning = stage > 0 || near ? warning(log, limit, left, byAge) : null;
        return new Verdict(limit, left, near && log.held(), warning, stage);
    }

    private @Nullable Long limit(Retention log) {
        Long own = log.limitBytes();
        if (!log.held()) {
            return own;
        }
        if (budgetBytes == null) {
            return Objects.requireNonNullElse(own, DEFAULT_BUDGET_BYTES);
        }
        return own == null ? budgetBytes : Long.valueOf(Math.min(own, budgetBytes));
    }

    /** In bytes a second, and 0 while there is no telling. */
    private double growth(Sample now, boolean keepingUp) {
        Sample first = samples.getFirst();
        long span = now.millis - first.millis;
        if (span < (keepingUp ? SHORTEST_KEEPING_UP_MILLIS : SHORTEST_MILLIS) || (keepingUp && !hasOnlyRisen())) {
            return 0;
        }
        return (now.bytes - first.bytes) * 1000.0 / span;
    }

    private boolean hasOnlyRisen() {
        long last = 0;
        for (Sample sample : samples) {
            if (sample.bytes < last) {
                return false;
            }
            last = sample.bytes;
        }
        return true;
    }

    private static Fault warning(Retention log, @Nullable Long limit, @Nullable Long secondsLeft, boolean byAge) {
        String soon = secondsLeft == null ? "" : "about " + Words.time(1000 * secondsLeft);
        if (byAge || limit == null) {
            return PipelineWarning.LOG_LIMIT_NEAR.fault(
                    "In " + soon + " the source may drop log that the pipeline has yet to read.");
        }
        return PipelineWarning.LOG_LIMIT_NEAR.fault("The pipeline " + (log.held() ? "holds " : "has yet to read ")
                + Words.size(log.bytes()) + " of the source's log, and "
                + (limit.equals(log.limitBytes()) ? "the source's limit" : "the agent's budget") + " is "
                + Words.size(limit) + "."
                + (soon.isEmpty() || log.bytes() >= limit ? "" : " It will reach that in " + soon + "."));
    }
}
