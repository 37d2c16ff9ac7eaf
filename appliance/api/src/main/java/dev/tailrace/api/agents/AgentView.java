package dev.tailrace.api.agents;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.releases.VersionState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent as the appliance knows it.
 *
 * @param fingerprint the SHA-256 of its public key, as colon-separated upper-case hex
 * @param engines the engines that it has connectors for
 * @param pipelines those that it runs, or captures for
 * @param relayAddress where it is dialled, if it listens for relays
 * @param relayFault why it does not listen, though it has that address
 */
public record AgentView(
        String name,
        Standing standing,
        Presence presence,
        String host,
        String version,
        VersionState versionState,
        String fingerprint,
        Instant certificateExpiresAt,
        @Nullable Instant lastSeenAt,
        List<String> engines,
        List<String> pipelines,
        @Nullable String relayAddress,
        @Nullable Fault relayFault) {
    public enum Standing {
        PENDING,
        APPROVED,
        REVOKED
    }

    public enum Presence {
        ONLINE,
        /** Silent for 30 seconds. */
        STALE,
        /** Silent for 60 seconds. */
        OFFLINE
    }
}
