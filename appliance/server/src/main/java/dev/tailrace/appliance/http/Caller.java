package dev.tailrace.appliance.http;

import dev.tailrace.api.users.UserRole;
import org.jspecify.annotations.Nullable;

/**
 * Who made a request.
 *
 * @param name a user's email or an agent's or a broker's name
 * @param credential the hash of the user's token, or the fingerprint of the member's key
 * @param role a person's
 * @param apiToken the name of the API token that a person used in place of a sign-in
 */
public record Caller(
        String name,
        String credential,
        @Nullable UserRole role,
        @Nullable String apiToken) {
    public static final Caller ANONYMOUS = new Caller("", "");

    public Caller(String name, String credential) {
        this(name, credential, null, null);
    }

    public boolean isAtLeast(UserRole needed) {
        return role != null && role.includes(needed);
    }
}
