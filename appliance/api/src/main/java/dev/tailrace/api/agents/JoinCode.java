package dev.tailrace.api.agents;

import dev.tailrace.api.engines.Secret;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Lets one agent join.
 *
 * @param code {@code tr1.<token>.<pin>}: a random token, and the SHA-256 of the CA's certificate, both in unpadded base64url
 * @param port where agents and brokers dial, when people have another port
 */
public record JoinCode(
        Secret code, Instant expiresAt, @Nullable Integer port) {}
