package dev.tailrace.cli.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.cli.terminal.Terminal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a command that keeps looking at the appliance through a restart of it. */
public final class Patience {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final Terminal terminal;
    private @Nullable Fault absence;
    private long absentSince;

    public Patience(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The answer, or none while a fault that time may mend has lasted under two minutes. */
    public <T> Optional<T> attempt(Supplier<T> call) {
        try {
            T answer = call.get();
            absence = null;
            return Optional.of(answer);
        } catch (FaultException e) {
            if (e.fault().recovery() != Recovery.TRANSIENT) {
                throw e;
            }
            if (absence == null) {
                absentSince = System.nanoTime();
                terminal.note(e.fault().message() + " Trying again.");
            } else if (System.nanoTime() - absentSince > LIMIT.toNanos()) {
                throw e;
            }
            absence = e.fault();
            return Optional.empty();
        }
    }

    /** Why the last attempt had no answer. */
    public Optional<Fault> absence() {
        return Optional.ofNullable(absence);
    }
}
