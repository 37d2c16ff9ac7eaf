package dev.tailrace.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Durations;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --timeout} option of a command that waits. */
public final class Timeout {
    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Time.class,
            description = "Give up after this long, such as 500ms, 60s, 5m or 1h30m. By default, never.")
    private @Nullable Duration limit;

    private final long began = System.nanoTime();

    public boolean hasPassed() {
        return atMostLeft(Duration.ofSeconds(1)).isZero();
    }

    /** The time wanted, or what is left if that is less. */
    public Duration atMostLeft(Duration wanted) {
        Duration left = limit == null ? wanted : limit.minusNanos(System.nanoTime() - began);
        Duration least = left.compareTo(wanted) < 0 ? left : wanted;
        return least.toMillis() <= 0 ? Duration.ZERO : least;
    }

    /** The fault for a wait that has passed its limit. {@code what} is as in "Pipeline shop has not caught up". */
    public FaultException exceeded(String what, String state) {
        return ClientFault.WAIT_TIMED_OUT.exception(
                what + " after " + Figures.duration(requireNonNull(limit)) + ". " + state);
    }

    /** Reads a length of time. A bare number is seconds. */
    public static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Durations.parse(text)
                    .orElseThrow(() -> new TypeConversionException(
                            "'" + text + "' is not a time such as 500ms, 60s, 5m or 1h30m"));
        }
    }
}
