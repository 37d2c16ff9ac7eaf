package dev.tailrace.appliance.agents;

import dev.tailrace.appliance.store.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How one agent's work bears on that of others. */
public final class Ties {
    private Ties() {}

    /** The far ends of an agent's relays, the standbys of these, and its own. */
    public static Set<String> of(Sql sql, String agent) {
        Set<String> tied = new HashSet<>(Set.of(agent));
        tied.addAll(sql.list("""
                SELECT capture_agent AS name FROM pipelines WHERE agent = ? AND capture_agent IS NOT NULL
                UNION SELECT agent FROM pipelines WHERE capture_agent = ?""", row -> row.text("name"), agent, agent));
        Pair.all(sql).stream().filter(pair -> tied.contains(pair.primary())).forEach(pair -> tied.add(pair.standby()));
        return tied;
    }

    /** The names of the pipelines that each agent runs or captures for, in order. */
    public static Map<String, List<String>> pipelines(Sql sql) {
        return sql.grouped("""
                SELECT agent, name FROM pipelines
                UNION SELECT capture_agent, name FROM pipelines WHERE capture_agent IS NOT NULL ORDER BY name""", "agent", "name");
    }

    /** Those with a relay address. Each admits every approved agent, so any change of standing concerns it. */
    static List<String> listeners(Sql sql) {
        return sql.list("SELECT name FROM agents WHERE relay_address IS NOT NULL", row -> row.text("name"));
    }
}
