package dev.tailrace.api.configuration;

import org.jspecify.annotations.Nullable;

/**
 * Asks the appliance to hold this configuration, or with {@code dryRun} only to say what would change.
 *
 * @param confirmed must be true for a change that has {@linkplain ApplyResult#consequences consequences}
 */
public record ApplyRequest(
        Configuration configuration,
        boolean dryRun,
        @Nullable Boolean confirmed) {
    public ApplyRequest(Configuration configuration, boolean dryRun) {
        this(configuration, dryRun, null);
    }
}
