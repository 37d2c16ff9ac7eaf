package dev.tailrace.api.users;

import org.jspecify.annotations.Nullable;

/**
 * An API token to make for the caller.
 *
 * @param role at most the caller's, which is the default
 * @param lifeSeconds without it, the token lasts until it is revoked
 */
public record TokenRequest(
        String name, @Nullable UserRole role, @Nullable Long lifeSeconds) {}
