package dev.tailrace.appliance.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.RequestFault;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.users.NewToken;
import dev.tailrace.api.users.TokenList;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.TokenView;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.store.Row;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/** Tokens for scripts. Each acts for its owner, and never with more than the owner's present role. */
public final class ApiTokens {
    static final String PREFIX = "trt_";

    private static final int EACH_USER = 100;
    private static final Duration LONGEST_LIFE = Duration.ofDays(3650);

    /** A token may be used many times a second, which is too often for the disk. */
    private static final Duration NOTE_USE_EVERY = Duration.ofMinutes(10);

    private static final String SELECT =
            "SELECT t.*, u.role AS owner_role FROM api_tokens t JOIN users u ON u.email = t.email ";

    private final Store store;
    private final InstantSource clock;

    public ApiTokens(Store store, InstantSource clock) {
        this.store = store;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bind(UserRoutes.LIST_TOKENS, call -> new TokenList(store.read(sql -> visibleTo(sql, call.caller()))));
        router.bind(UserRoutes.CREATE_TOKEN, call -> create(call.caller(), call.body()));
        router.bindAction(
                UserRoutes.REVOKE_TOKEN,
                call -> store.change(sql -> {
                    if (visibleTo(sql, call.caller()).stream()
                            .noneMatch(token -> token.name().equals(call.name()))) {
                        throw Names.notFound("token", call.name());
                    }
                    sql.update("DELETE FROM api_tokens WHERE name = ?", call.name());
                }));
    }

    Caller admit(String secret) {
        String hash = Tokens.hash(secret);
        Instant now = clock.instant();
        TokenView token = store.read(sql -> sql.first(SELECT + "WHERE t.token_hash = ?", ApiTokens::read, hash))
                .filter(found -> found.expiresAt() == null || now.isBefore(found.expiresAt()))
                .orElseThrow(() -> ApplianceFault.NOT_SIGNED_IN.exception(
                        "The API token has expired or was revoked.", "Make another with tailrace token create."));
        Instant used = token.lastUsedAt();
        if (used == null || Duration.between(used, now).abs().compareTo(NOTE_USE_EVERY) >= 0) {
            store.change(sql -> sql.update("UPDATE api_tokens SET used_at = ? WHERE token_hash = ?", now, hash));
        }
        return new Caller(token.owner(), hash, token.role(), token.name());
    }

    private NewToken create(Caller caller, TokenRequest request) {
        if (caller.apiToken() != null) {
            throw UserFault.ROLE_TOO_LOW.exception(
                    "A token cannot make another, which would outlast its revocation.", "Sign in with a password.");
        }
        UserRole role = Objects.requireNonNullElse(request.role(), caller.role());
        if (!caller.isAtLeast(role)) {
            throw UserFault.ROLE_TOO_LOW.exception("A token cannot have a higher role than its owner.");
        }
        if (!Names.isValid(request.name())) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    Names.quote(request.name()) + " cannot be a token's name.", Names.RULE);
        }
        Long life = request.lifeSeconds();
        if (life != null && (life < 1 || life > LONGEST_LIFE.toSeconds())) {
            throw ApplianceFault.REQUEST_MALFORMED.exception(
                    "A token cannot last " + life + " seconds.",
                    "Give up to " + LONGEST_LIFE.toDays() + " days, or no end.");
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        var token = new TokenView(
                request.name(), caller.name(), role, now, life == null ? null : now.plusSeconds(life), null);
        String secret = PREFIX + Tokens.random();
        store.change(sql -> insert(sql, token, Tokens.hash(secret)));
        return new NewToken(token, new Secret(secret));
    }

    private static void insert(Sql sql, TokenView token, String hash) {
        if (sql.first(SELECT + "WHERE t.name = ?", ApiTokens::read, token.name())
                .isPresent()) {
            throw UserFault.NAME_TAKEN.exception("There is a token named " + token.name() + " already.");
        }
        if (sql.list(SELECT + "WHERE t.email = ?", ApiTokens::read, token.owner())
                        .size()
                >= EACH_USER) {
            throw RequestFault.TOO_MANY_ENTRIES.exception(
                    token.owner() + " has " + EACH_USER + " tokens.", "Revoke one first.");
        }
        sql.update(
                "INSERT INTO api_tokens (name, token_hash, email, role, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?)",
                token.name(),
                hash,
                token.owner(),
                token.role(),
                token.createdAt(),
                token.expiresAt());
    }

    private static List<TokenView> visibleTo(Sql sql, Caller caller) {
        return sql
                .list(
                        SELECT + "WHERE ? OR t.email = ? ORDER BY t.name",
                        ApiTokens::read,
                        caller.isAtLeast(UserRole.ADMIN),
                        caller.name())
                .stream()
                .filter(token -> caller.isAtLeast(token.role()))
                .toList();
    }

    private static TokenView read(Row row) {
        UserRole own = UserRole.valueOf(row.text("role"));
        UserRole owners = UserRole.valueOf(row.text("owner_role"));
        return new TokenView(
                row.text("name"),
                row.text("email"),
                owners.includes(own) ? own : owners,
                row.get("created_at", Instant.class),
                row.optional("expires_at", Instant.class).orElse(null),
                row.optional("used_at", Instant.class).orElse(null));
    }
}
