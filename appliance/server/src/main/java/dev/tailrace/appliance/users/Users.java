package dev.tailrace.appliance.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.users.TemporaryPassword;
import dev.tailrace.api.users.UserList;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;

/** What admins do with users. */
public final class Users {
    private static final Duration TEMPORARY_LIFE = Duration.ofDays(7);

    /** Without those that are taken for each other when a password is read out. */
    private static final String LETTERS = "abcdefghjkmnpqrstuvwxyz23456789";

    private static final SecureRandom RANDOM = new SecureRandom();

    private final Store store;
    private final InstantSource clock;

    public Users(Store store, InstantSource clock) {
        this.store = store;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bind(
                UserRoutes.LIST,
                call -> new UserList(store.read(StoredUser::all).stream()
                        .map(StoredUser::view)
                        .toList()));
        router.bind(UserRoutes.ADD, call -> add(call.body()));
        router.bind(UserRoutes.RESET_PASSWORD, call -> resetPassword(call.name()));
        router.bind(
                UserRoutes.SET_ROLE,
                call -> store.write(sql -> {
                    String email = StoredUser.require(sql, call.name()).email();
                    sql.update(
                            "UPDATE users SET role = ? WHERE email = ?",
                            call.body().role(),
                            email);
                    requireAnAdmin(sql, email);
                    return StoredUser.require(sql, email).view();
                }));
        router.bindAction(
                UserRoutes.REMOVE,
                call -> store.change(sql -> {
                    String email = StoredUser.require(sql, call.name()).email();
                    sql.update("DELETE FROM users WHERE email = ?", email);
                    requireAnAdmin(sql, email);
                }));
    }

    private TemporaryPassword add(UserRequest request) {
        TemporaryPassword made = temporary(StoredUser.checkEmail(request.email()));
        String hash = PasswordHash.of(made.password());
        store.change(sql -> {
            if (StoredUser.find(sql, made.email()).isPresent()) {
                throw UserFault.NAME_TAKEN.exception(
                        "There is a user " + made.email() + " already.",
                        "Change that user's role, or reset the password.");
            }
            sql.update(
                    "INSERT INTO users (email, role, password_hash, temporary_until) VALUES (?, ?, ?, ?)",
                    made.email(),
                    request.role(),
                    hash,
                    made.expiresAt());
        });
        return made;
    }

    private TemporaryPassword resetPassword(String name) {
        TemporaryPassword made =
                temporary(store.read(sql -> StoredUser.require(sql, name)).email());
        String hash = PasswordHash.of(made.password());
        store.change(sql -> {
            sql.update(
                    "UPDATE users SET password_hash = ?, temporary_until = ? WHERE email = ?",
                    hash,
                    made.expiresAt(),
                    made.email());
            StoredUser.shutOut(sql, made.email());
        });
        return made;
    }

    /** Four groups of four, which is 79 bits. */
    private TemporaryPassword temporary(String email) {
        StringBuilder password = new StringBuilder();
        for (int place = 1; place < 20; place++) {
            password.append(place % 5 == 0 ? '-' : LETTERS.charAt(RANDOM.nextInt(LETTERS.length())));
        }
        return new TemporaryPassword(
                email,
                new Secret(password.toString()),
                clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(TEMPORARY_LIFE));
    }

    private static void requireAnAdmin(Sql sql, String changed) {
        if (StoredUser.all(sql).stream().noneMatch(user -> user.role() == UserRole.ADMIN)) {
            throw UserFault.LAST_ADMIN.exception(changed + " is the only admin.");
        }
    }
}
