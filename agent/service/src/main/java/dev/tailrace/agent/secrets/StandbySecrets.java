package dev.tailrace.agent.secrets;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.engine.Passwords;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks for the secrets that a standby would need after a takeover. It has a thread of its own, so that no heartbeat waits for a file. */
public final class StandbySecrets implements AutoCloseable {
    public static final Duration INTERVAL = Duration.ofSeconds(3);

    private final Passwords passwords;
    private final Duration interval;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "secrets");
        thread.setDaemon(true);
        return thread;
    });

    // Written under this.
    private List<ConnectionSpec> connections = List.of();
    private boolean timed;
    private volatile Map<String, Fault> lacks = Map.of();

    public StandbySecrets(Passwords passwords, Duration interval) {
        this.passwords = passwords;
        this.interval = interval;
    }

    /** Looks at once, so that no report about this pairing calls the standby ready when it is not. */
    public synchronized void follow(@Nullable Pairing pairing) {
        connections = pairing == null ? List.of() : pairing.connections();
        look();
        if (!timed && !connections.isEmpty()) {
            timed = true;
            var unused = timer.scheduleWithFixedDelay(
                    this::look, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** What the last look found, by the name of the connection. It takes no time. */
    public Map<String, Fault> lacks() {
        return lacks;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private synchronized void look() {
        Map<String, Fault> found = new HashMap<>();
        for (ConnectionSpec connection : connections) {
            try {
                passwords.of(connection);
            } catch (FaultException e) {
                found.put(connection.name(), e.fault());
            }
        }
        lacks = Map.copyOf(found);
    }
}
