package dev.tailrace.engine.simulation.databases;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.engine.simulation.time.CrashPoint;
import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.SimulatedProcess;
import dev.tailrace.engine.simulation.time.Timeline;

/** A process's connection to a server. Closing one closes those that were opened through it. */
final class Link {
    private final Server server;
    private final SimulatedProcess process;
    private final Link parent;
    private final int generation;
    private boolean closed;
    private long calls;

    /** A link that connects for each call, and so is never cut. */
    Link(Server server, SimulatedProcess process) {
        this(server, process, null);
    }

    private Link(Server server, SimulatedProcess process, Link parent) {
        this.server = server;
        this.process = process;
        this.parent = parent;
        generation = server.generation;
    }

    SimulatedProcess process() {
        return process;
    }

    long calls() {
        return calls;
    }

    /** Opens a connection that lasts until either side ends it. */
    Link connect() {
        call();
        return new Link(server, process, this);
    }

    /** A round trip, in which others may run. */
    void call() {
        (parent == null ? this : parent).calls++;
        process.spend(server.latency);
        check();
    }

    /** A call that changes something. When it fails, the caller cannot tell whether it did. */
    void perform(CrashPoint point, Runnable effect) {
        int began = server.generation;
        call();
        process.cross(point.before());
        check();
        checkUncutSince(began);
        effect.run();
        process.cross(point.after());
        call();
        checkUncutSince(began);
    }

    /** Returns once the server answers, or throws why it will not. */
    void check() {
        process.checkAlive();
        if (server.condition == Server.Condition.HUNG && isOpen()) {
            server.timeline.met(server.hazards.hung());
            server.timeline.await(() -> server.condition != Server.Condition.HUNG || !isOpen(), Timeline.FOREVER);
        }
        if (isClosed()) {
            throw ConnectionFault.CONNECTION_CUT.exception("The connection to " + server.name() + " was closed.");
        }
        if (parent != null) {
            checkUncutSince(generation);
        }
        if (server.condition == Server.Condition.AWAY) {
            throw refusal(server.hazards.away(), ConnectionFault.CONNECTION_REFUSED, " refuses connections.");
        }
        if (server.condition == Server.Condition.DENYING) {
            throw refusal(server.hazards.denied(), ConnectionFault.PRIVILEGE_MISSING, " denies permission.");
        }
        process.works();
    }

    boolean isOpen() {
        return !isClosed() && (parent == null || generation == server.generation);
    }

    boolean isClosed() {
        return closed || process.isDead() || (parent != null && parent.isClosed());
    }

    void close() {
        closed = true;
    }

    private void checkUncutSince(int began) {
        if (began != server.generation) {
            throw refusal(server.hazards.cut(), ConnectionFault.CONNECTION_CUT, " cut the connection.");
        }
    }

    private FaultException refusal(Hazard hazard, ConnectionFault kind, String words) {
        server.timeline.met(hazard);
        server.timeline.log(server.name() + words);
        return kind.exception(server.name() + words);
    }
}
