package dev.tailrace.api.audit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which entries to list.
 *
 * @param text what the user, token, address, action, subject, detail or outcome must hold, in any letter case
 * @param before an entry's id, to go on from an earlier page
 * @param limit by default 100, and at most 1,000
 */
public record AuditQuery(
        @Nullable String text,
        @Nullable Instant since,
        @Nullable Long before,
        @Nullable Integer limit) {
    public static final int MOST = 1000;
}
