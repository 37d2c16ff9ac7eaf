package dev.tailrace.appliance.users;

import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.api.users.UserView;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A user in the store.
 *
 * @param temporaryUntil present while the password is temporary
 */
record StoredUser(
        String email,
        UserRole role,
        String passwordHash,
        @Nullable Instant temporaryUntil,
        @Nullable Instant signedInAt) {
    /** Without what a route's path could not carry. */
    private static final Pattern EMAIL = Pattern.compile("[^@/\\\\%\\p{C}\\p{Z}]{1,64}@[^@/\\\\%\\p{C}\\p{Z}]{1,255}");

    static List<StoredUser> all(Sql sql) {
        return sql.list("SELECT * FROM users ORDER BY email", StoredUser::read);
    }

    static Optional<StoredUser> find(Sql sql, String email) {
        return sql.first("SELECT * FROM users WHERE email = ?", StoredUser::read, normalise(email));
    }

    static StoredUser require(Sql sql, String email) {
        return find(sql, email).orElseThrow(() -> Names.notFound("user", email));
    }

    /** Returns it as it is stored. */
    static String checkEmail(String given) {
        String email = normalise(given);
        if (!EMAIL.matcher(email).matches()) {
            throw UserFault.EMAIL_INVALID.exception(Names.quote(email) + " is not an email address.");
        }
        return email;
    }

    /** Whoever knew the former password may have made tokens with it. */
    static void shutOut(Sql sql, String email) {
        sql.update("DELETE FROM sessions WHERE email = ?", email);
        sql.update("DELETE FROM api_tokens WHERE email = ?", email);
    }

    UserView view() {
        return new UserView(email, role, temporaryUntil != null, signedInAt);
    }

    private static String normalise(String email) {
        return email.strip().toLowerCase(Locale.ROOT);
    }

    private static StoredUser read(Row row) {
        return new StoredUser(
                row.text("email"),
                UserRole.valueOf(row.text("role")),
                row.text("password_hash"),
                row.optional("temporary_until", Instant.class).orElse(null),
                row.optional("signed_in_at", Instant.class).orElse(null));
    }
}
