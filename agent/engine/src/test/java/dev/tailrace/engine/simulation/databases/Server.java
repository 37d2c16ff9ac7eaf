package dev.tailrace.engine.simulation.databases;

import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Timeline;
import java.time.Duration;

/** What can go wrong between an agent and a database, of either kind. */
public abstract sealed class Server permits SimulatedSource, SimulatedTarget {
    enum Condition {
        UP,
        AWAY,
        DENYING,
        HUNG
    }

    /** What each trouble is called for this kind of database. */
    record Hazards(Hazard away, Hazard cut, Hazard denied, Hazard hung) {}

    final Timeline timeline;
    final Hazards hazards;
    Condition condition = Condition.UP;
    Duration latency = Duration.ZERO;

    /** A connection lasts while this stays the same. */
    int generation;

    private final String name;

    Server(Timeline timeline, String name, Hazards hazards) {
        this.timeline = timeline;
        this.name = name;
        this.hazards = hazards;
    }

    public String name() {
        return name;
    }

    /** How long a call usually takes. */
    public void latency(Duration usual) {
        latency = usual;
    }

    /** Cuts the connections that are open. New ones work. */
    public void cut() {
        timeline.log(name + " cuts its connections");
        generation++;
    }

    /** Cuts every connection, and refuses new ones. */
    public void goAway() {
        generation++;
        become(Condition.AWAY);
    }

    /** Answers every call with a missing privilege. */
    public void deny() {
        become(Condition.DENYING);
    }

    /** Answers nothing, and cuts nothing. */
    public void hang() {
        become(Condition.HUNG);
    }

    /** Ends {@link #goAway}, {@link #deny} or {@link #hang}. */
    public void comeBack() {
        become(Condition.UP);
    }

    private void become(Condition next) {
        if (next != condition) {
            timeline.log(name + " is " + next);
            condition = next;
        }
    }
}
