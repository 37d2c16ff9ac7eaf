package dev.tailrace.api.users;

import dev.tailrace.api.engines.Secret;
import java.time.Instant;

/** A password that is shown this once, and serves only to choose another. */
public record TemporaryPassword(String email, Secret password, Instant expiresAt) {}
