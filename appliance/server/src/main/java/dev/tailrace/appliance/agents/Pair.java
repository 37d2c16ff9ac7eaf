package dev.tailrace.appliance.agents;

import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An agent and its standby, in the store. Both are approved.
 *
 * @param unplanned whether the last takeover followed a silence
 */
public record Pair(
        String primary,
        String standby,
        int takeoverSeconds,
        long takeovers,
        PairView.@Nullable Takeover lastTakeover,
        boolean unplanned) {

    /** By the name of the primary. */
    public static List<Pair> all(Sql sql) {
        return sql.list("SELECT * FROM pairs ORDER BY primary_agent", Pair::read);
    }

    /** The one that an agent is in, in either role. */
    public static Optional<Pair> of(Sql sql, String agent) {
        return sql.first("SELECT * FROM pairs WHERE primary_agent = ? OR standby_agent = ?", Pair::read, agent, agent);
    }

    public static Set<String> standbys(Sql sql) {
        return Set.copyOf(sql.list("SELECT standby_agent FROM pairs", row -> row.text("standby_agent")));
    }

    /** Who has the work of a paired agent that was revoked or removed, unless another agent has been approved under its name since. */
    public static Optional<String> successorOf(Sql sql, String agent) {
        return sql.first(
                "SELECT successor FROM successions WHERE agent = ? AND agent NOT IN (SELECT name FROM agents WHERE standing = ?)",
                row -> row.text("successor"),
                agent,
                AgentView.Standing.APPROVED);
    }

    public Set<String> agents() {
        return Set.of(primary, standby);
    }

    public Pair after(int seconds) {
        return new Pair(primary, standby, seconds, takeovers, lastTakeover, unplanned);
    }

    /** Once the standby has taken over. {@code why} is a sentence. */
    public Pair swapped(Instant at, String why, boolean afterSilence) {
        return new Pair(
                standby,
                primary,
                takeoverSeconds,
                takeovers + 1,
                new PairView.Takeover(at, primary, standby, why),
                afterSilence);
    }

    public PairView view(List<Fault> obstacles) {
        return new PairView(primary, standby, takeoverSeconds, obstacles, lastTakeover);
    }

    public Fault notReady(Fault obstacle) {
        return StandbyFault.STANDBY_NOT_READY.fault(
                "Agent " + standby + " is not ready to take over from agent " + primary + ". " + obstacle.message(),
                obstacle.remedy());
    }

    public void refuseStandby(String agent) {
        if (agent.equals(standby)) {
            throw StandbyFault.AGENT_STANDS_BY.exception("Agent " + standby + " stands by for agent " + primary + ".");
        }
    }

    public void save(Sql sql) {
        delete(sql);
        sql.update(
                """
                INSERT INTO pairs (primary_agent, standby_agent, takeover_seconds, takeovers, last_takeover_json, unplanned)
                VALUES (?, ?, ?, ?, ?, ?)""",
                primary,
                standby,
                takeoverSeconds,
                takeovers,
                lastTakeover == null ? null : Sql.json(lastTakeover),
                unplanned);
    }

    /** Whichever way round it is stored. */
    public void delete(Sql sql) {
        sql.update("DELETE FROM pairs WHERE primary_agent IN (?, ?)", primary, standby);
    }

    /** From now on the name of the one that leaves stands for the other, as do those that stood for it. */
    public void recordSuccession(Sql sql, String leaving) {
        String heir = leaving.equals(primary) ? standby : primary;
        sql.update("DELETE FROM successions WHERE agent IN (?, ?)", primary, standby);
        sql.update("UPDATE successions SET successor = ? WHERE successor = ?", heir, leaving);
        sql.update("INSERT INTO successions (agent, successor) VALUES (?, ?)", leaving, heir);
    }

    /** The names that stood for a standby which is unpaired go on standing for its primary. */
    public void keepSuccessions(Sql sql) {
        sql.update("UPDATE successions SET successor = ? WHERE successor = ?", primary, standby);
    }

    private static Pair read(Row row) {
        return new Pair(
                row.text("primary_agent"),
                row.text("standby_agent"),
                row.get("takeover_seconds", Integer.class),
                row.number("takeovers"),
                row.optionalJson("last_takeover_json", PairView.Takeover.class).orElse(null),
                row.get("unplanned", Boolean.class));
    }
}
