package dev.tailrace.client.figures;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.releases.Release;
import dev.tailrace.api.releases.VersionState;
import dev.tailrace.api.releases.VersionWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them, the same in every locale. */
public final class Figures {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Figures() {}

    public static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String count(long number, String noun) {
        return count(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
    }

    public static String duration(Duration time) {
        if (time.toMillis() < 1000) {
            return Math.max(0, time.toMillis()) + "ms";
        }
        if (time.toMinutes() < 1) {
            int tenths = time.toMillisPart() / 100;
            return time.toSeconds() + (time.toSeconds() < 10 && tenths > 0 ? "." + tenths : "") + "s";
        }
        if (time.toHours() < 1) {
            return two(time.toMinutes(), "m", time.toSecondsPart(), "s");
        }
        return time.toDays() < 1
                ? two(time.toHours(), "h", time.toMinutesPart(), "m")
                : two(time.toDays(), "d", time.toHoursPart(), "h");
    }

    private static String two(long large, String largeUnit, int small, String smallUnit) {
        return large + largeUnit + (small == 0 ? "" : small + smallUnit);
    }

    /** Where a source's log is heading, as in "limit 2.0 GiB, about 3h left". Empty when it has no limit. */
    public static String outlook(SourceLog log) {
        Long limit = log.limitBytes();
        Long left = log.secondsToLimit();
        return Stream.of(
                        limit == null ? null : "limit " + bytes(limit),
                        left == null ? null : "about " + duration(Duration.ofMinutes(Math.max(1, left / 60))) + " left")
                .filter(Objects::nonNull)
                .collect(joining(", "));
    }

    /** How much a spool may hold, once that is known. */
    public static String spoolLimit(PipelineProgress progress) {
        return progress.spoolLimitBytes() == 0 ? "" : "limit " + bytes(progress.spoolLimitBytes());
    }

    public static String ago(@Nullable Instant then) {
        if (then == null) {
            return "never";
        }
        long seconds = Duration.between(then, Instant.now()).toSeconds();
        return seconds < 1 ? "just now" : duration(Duration.ofSeconds(seconds)) + " ago";
    }

    /** Which releases may join, in sentences. */
    public static String window(VersionWindow window) {
        List<String> blocked = window.policy().blocked();
        return "The appliance is of release " + window.appliance() + ". Agents and brokers may join from "
                + window.oldest()
                + Release.parse(window.appliance())
                        .map(own -> " to " + own.major() + "." + own.minor() + ".x.")
                        .orElse(" on.")
                + (blocked.isEmpty() ? "" : " Blocked: " + String.join(", ", blocked) + ".");
    }

    /** A member's version, with how it stands. */
    public static String version(String version, VersionState state) {
        return version
                + switch (state) {
                    case CURRENT -> " (current)";
                    case AGEING -> " (ageing)";
                    case TOO_OLD -> " (too old)";
                    case AHEAD -> " (ahead of the appliance)";
                    case BLOCKED -> " (blocked)";
                };
    }
}
