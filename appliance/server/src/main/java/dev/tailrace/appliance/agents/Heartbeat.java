package dev.tailrace.appliance.agents;

import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent last said of itself that is not stored.
 *
 * @param lacks of a standby, by the connection's name
 */
public record Heartbeat(
        Instant at, Map<String, Fault> lacks, @Nullable Fault listenFault) {}
