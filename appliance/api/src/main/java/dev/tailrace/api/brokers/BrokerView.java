package dev.tailrace.api.brokers;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.releases.VersionState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A broker as the appliance knows it.
 *
 * @param fingerprint the SHA-256 of its public key, as colon-separated upper-case hex
 * @param fault why it is not listening; absent exactly when it is
 * @param warnings what deserves a look although it may be serving, such as TLS 1.2
 * @param reporting whether it has called within the last 20 seconds; if not, what it last said may be out of date
 * @param folders those that it serves; none until its first report, a moment after it joins
 * @param allowFrom the IP addresses and CIDR ranges from which it takes agents
 * @param listen the address that it has bound, or is trying to
 * @param dialAddress the address that a user has told agents to dial; without one, {@link BrokerLookup} says what they dial
 * @param auditLog the file on its host in which it records every open
 * @param tls the oldest version of TLS that one of its agents uses, such as {@code TLSv1.3}
 * @param pipelines those that read through it
 */
public record BrokerView(
        String name,
        State state,
        @Nullable Fault fault,
        List<Fault> warnings,
        String host,
        String version,
        VersionState versionState,
        String fingerprint,
        Instant certificateExpiresAt,
        boolean reporting,
        Instant lastSeenAt,
        List<String> folders,
        List<String> allowFrom,
        @Nullable String listen,
        @Nullable String dialAddress,
        @Nullable String auditLog,
        @Nullable String tls,
        List<String> pipelines) {

    public enum State {
        LISTENING,
        /** Approved, and silent or unable to serve. */
        NOT_SERVING,
        AWAITING_APPROVAL,
        REVOKED
    }

    @JsonIgnore
    public boolean isApproved() {
        return state == State.LISTENING || state == State.NOT_SERVING;
    }
}
