package dev.tailrace.api.alerts;

import dev.tailrace.api.faults.Fault;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A channel, without its secrets.
 *
 * @param destination the webhook's host, or the recipients and their server
 * @param waiting the notices that it has yet to take
 * @param fault why the last attempt failed, if it did
 */
public record ChannelView(
        String name,
        Kind kind,
        String destination,
        Alert.Severity severity,
        long waiting,
        @Nullable Instant deliveredAt,
        @Nullable Fault fault) {
    public enum Kind {
        WEBHOOK,
        MAIL
    }
}
