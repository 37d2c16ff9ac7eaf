package dev.tailrace.api.alerts;

import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that needs a look, from when it was raised until its cause has gone.
 *
 * @param subject such as "pipeline shop" or "agent edge-1"
 * @param fault as it was when the alert was raised, or last changed its code
 * @param resolvedBy absent when it resolved by itself
 */
public record Alert(
        long id,
        Kind kind,
        String subject,
        Severity severity,
        State state,
        Fault fault,
        Instant raisedAt,
        @Nullable Instant acknowledgedAt,
        @Nullable String acknowledgedBy,
        @Nullable Instant resolvedAt,
        @Nullable String resolvedBy) {
    public enum Kind {
        FAULT,
        LAG,
        DRIFT,
        LOG_HOLD,
        SPOOL,
        SILENCE,
        CERTIFICATE,
        STANDBY,
        TAKEOVER
    }

    public enum Severity {
        WARNING,
        CRITICAL
    }

    public enum State {
        RAISED,
        ACKNOWLEDGED,
        RESOLVED
    }
}
