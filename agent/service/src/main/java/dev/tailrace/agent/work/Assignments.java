package dev.tailrace.agent.work;

import dev.tailrace.agent.storage.Assigned;
import dev.tailrace.agent.storage.AssignmentStore;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.engine.standby.Lease;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes assignments to the engine, and keeps the stored copy the same. */
public final class Assignments {
    private static final Logger LOG = LoggerFactory.getLogger(Assignments.class);

    private final AssignmentStore store;
    private final Lease lease;
    private final Consumer<Assigned> engine;
    private @Nullable Assigned current;
    private boolean stored;

    public Assignments(AssignmentStore store, Lease lease, Consumer<Assigned> engine) {
        this.store = store;
        this.lease = lease;
        this.engine = engine;
    }

    /** Without a readable copy the engine is told nothing: an empty list would make it delete its spools. */
    void resume() {
        try {
            current = store.load().orElse(null);
        } catch (FaultException e) {
            LOG.warn("{} Pipelines start once the appliance answers.", e.fault().message());
        }
        Assigned found = current;
        if (found != null) {
            stored = true;
            lease.takeUp(null, found.pairing(), () -> engine.accept(found));
        }
    }

    boolean isPaired() {
        return lease.millis().isPresent();
    }

    List<Assignment> current() {
        return current == null ? List.of() : current.assignments();
    }

    void update(String revision, Assigned assignments) {
        boolean changed = !assignments.equals(current);
        if (changed || !stored) {
            save(assignments);
        }
        lease.takeUp(revision, assignments.pairing(), () -> {
            if (changed) {
                current = assignments;
                engine.accept(assignments);
            }
        });
    }

    /** A full disk must not keep a pause or a stop from happening, nor let a restart undo it. */
    private void save(Assigned assignments) {
        try {
            store.save(assignments);
            stored = true;
        } catch (FaultException e) {
            LOG.error("If the agent restarts now, its pipelines wait for the appliance. {}", e.fault());
            forget();
        }
    }

    void forget() {
        stored = false;
        try {
            store.forget();
        } catch (FaultException e) {
            LOG.error("Outdated assignments remain on disk. {}", e.fault());
        }
    }
}
