package dev.tailrace.api.relay;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An agent's part in relays.
 *
 * @param admitted the names of the agents that may dial it, by their fingerprints. Absent unless it has a relay address, and then it
 *     does not listen
 * @param duties what it captures for others. One that is absent has been deleted, unless it has moved or is now among the
 *     agent's own assignments. {@code Work.moved} also has those that it still captures for
 */
public record RelayWork(@Nullable Map<String, String> admitted, List<RelayDuty> duties) {
    public static final RelayWork NONE = new RelayWork(null, List.of());
}
