package dev.tailrace.api.sessions;

import dev.tailrace.api.engines.Secret;
import java.time.Instant;

/**
 * A bearer token and when it ends.
 *
 * @param passwordTemporary whether it serves only to change the password, until that is done
 */
public record Session(String user, Secret token, Instant expiresAt, boolean passwordTemporary) {
    public Session(String user, Secret token, Instant expiresAt) {
        this(user, token, expiresAt, false);
    }
}
