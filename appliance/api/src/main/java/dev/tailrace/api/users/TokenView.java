package dev.tailrace.api.users;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An API token, without its secret.
 *
 * @param role the lower of its own and its owner's present one
 * @param lastUsedAt to within ten minutes
 */
public record TokenView(
        String name,
        String owner,
        UserRole role,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable Instant lastUsedAt) {}
