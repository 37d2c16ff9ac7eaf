package dev.tailrace.engine.compare;

import dev.tailrace.api.compares.CompareSettings;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When a pipeline's compares are due.
 *
 * @param since when its load ended, or the last compare that counts did
 * @param triedAt when a scheduled compare last began, if it did not get through
 */
record Timetable(Instant since, @Nullable Instant triedAt) {
    /** So that a compare which cannot get through does not run all the time. */
    private static final Duration RETRY = Duration.ofHours(1);

    /** Null for never. It is in the past when one was missed. */
    @Nullable
    Instant next(CompareSettings settings) {
        Duration interval = settings.interval().orElse(null);
        if (interval == null) {
            return null;
        }
        Instant due = since.plus(interval);
        if (settings.at() != null) {
            Instant sameDay = since.atOffset(ZoneOffset.UTC)
                    .with(LocalTime.parse(settings.at()))
                    .toInstant();
            Instant origin = sameDay.isAfter(since) ? sameDay.minus(Duration.ofDays(1)) : sameDay;
            due = origin.plus(
                    interval.multipliedBy(Duration.between(origin, since).dividedBy(interval) + 1));
        }
        Instant retry = triedAt == null ? due : triedAt.plus(interval.compareTo(RETRY) < 0 ? interval : RETRY);
        return retry.isAfter(due) ? retry : due;
    }

    /** Whether the clock has been set back by so much that waiting for it to catch up would miss compares. */
    boolean isAheadOf(Instant now) {
        return Objects.requireNonNullElse(triedAt, since).isAfter(now.plus(RETRY));
    }
}
