package dev.tailrace.api.audit;

import java.util.List;

/**
 * Entries, newest first.
 *
 * @param more whether older ones match too
 */
public record AuditPage(List<AuditEntry> entries, boolean more) {}
