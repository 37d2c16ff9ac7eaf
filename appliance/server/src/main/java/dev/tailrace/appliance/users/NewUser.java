package dev.tailrace.appliance.users;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.appliance.store.Sql;

/** An admin that a command on the host names, and that is fit to be stored. */
public record NewUser(String email, Secret password) {
    public NewUser {
        email = StoredUser.checkEmail(email);
        PasswordHash.checkLength(password);
    }

    /** All that the appliance needs of it. */
    public Hashed hashed() {
        return new Hashed(email, PasswordHash.of(password));
    }

    /** It may be written to a file. */
    public record Hashed(String email, String passwordHash) {
        /** Adds the user, or makes one that exists an admin with this password and no sign-in or token. */
        public void save(Sql sql) {
            sql.update(
                    "MERGE INTO users (email, role, password_hash, temporary_until) KEY (email) VALUES (?, ?, ?, NULL)",
                    email,
                    UserRole.ADMIN,
                    passwordHash);
            StoredUser.shutOut(sql, email);
        }
    }
}
