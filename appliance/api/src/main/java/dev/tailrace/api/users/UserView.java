package dev.tailrace.api.users;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person who may sign in.
 *
 * @param passwordTemporary whether the password must be changed before anything else is done
 */
public record UserView(
        String email,
        UserRole role,
        boolean passwordTemporary,
        @Nullable Instant lastSignInAt) {}
