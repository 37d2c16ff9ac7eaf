package dev.tailrace.appliance.users;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.audit.AuditEntry;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.api.users.UserView;
import dev.tailrace.appliance.audit.AuditLog;
import dev.tailrace.appliance.audit.Deed;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Caller;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signing in and out, and changing one's own password. */
public final class Sessions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);
    private static final Duration LIFE = Duration.ofHours(12);

    private final Store store;
    private final ApiTokens apiTokens;
    private final AuditLog audit;
    private final InstantSource clock;
    private final SignInThrottle throttle;

    /** Bounds the memory and the cores that strangers can spend on hashing. */
    private final ExecutorService hashing = new ThreadPoolExecutor(
            2, 2, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(64), work -> new Thread(work, "sign-in"));

    public Sessions(Store store, ApiTokens apiTokens, AuditLog audit, InstantSource clock) {
        this.store = store;
        this.apiTokens = apiTokens;
        this.audit = audit;
        this.clock = clock;
        this.throttle = new SignInThrottle(clock);
    }

    public void bind(Router router) {
        router.bindWaiting(Routes.SIGN_IN, call -> guess(call, this::signIn));
        router.bindAction(
                Routes.SIGN_OUT,
                call -> store.change(sql -> sql.update(
                        "DELETE FROM sessions WHERE token_hash = ?",
                        call.caller().credential())));
        router.bindWaiting(UserRoutes.CHANGE_PASSWORD, call -> guess(call, this::changePassword));
        router.bind(UserRoutes.WHO_AM_I, call -> whoIs(call.caller()));
    }

    /** Names the holder of a sign-in or of an API token, with the role that it has now. */
    public Caller admit(@Nullable String token, Route.Access access) {
        if (token == null) {
            throw ApplianceFault.NOT_SIGNED_IN.exception("The request has no token.");
        }
        if (token.startsWith(ApiTokens.PREFIX)) {
            return apiTokens.admit(token);
        }
        String hash = Tokens.hash(token);
        StoredUser user = store.read(sql -> sql.first(
                                "SELECT email FROM sessions WHERE token_hash = ? AND expires_at > ?",
                                row -> row.text("email"),
                                hash,
                                clock.instant())
                        .flatMap(email -> StoredUser.find(sql, email)))
                .orElseThrow(() -> ApplianceFault.NOT_SIGNED_IN.exception("The sign-in has expired or was ended."));
        if (user.temporaryUntil() != null && access != Route.Access.SIGNED_IN) {
            throw UserFault.PASSWORD_TEMPORARY.exception("The password of " + user.email() + " is temporary.");
        }
        return new Caller(user.email(), hash, user.role(), null);
    }

    private UserView whoIs(Caller caller) {
        UserView user =
                store.read(sql -> StoredUser.require(sql, caller.name())).view();
        return new UserView(
                user.email(),
                requireNonNull(caller.role()),
                user.passwordTemporary() && caller.apiToken() == null,
                user.lastSignInAt());
    }

    /** For work that checks a password. */
    private <Q, R> CompletableFuture<R> guess(Call<Q> call, Function<Call<Q>, R> work) {
        throttle.count(call.address());
        try {
            return CompletableFuture.supplyAsync(() -> work.apply(call), hashing);
        } catch (RejectedExecutionException e) {
            throw ApplianceFault.APPLIANCE_BUSY.exception("Too many people are signing in at once.");
        }
    }

    private Session signIn(Call<SignIn> call) {
        Optional<StoredUser> user =
                store.read(sql -> StoredUser.find(sql, call.body().user()));
        // What is typed for an unknown user is often a password.
        var caller = new Caller(user.map(StoredUser::email).orElse("an unknown user"), "");
        try {
            String hash = user.map(StoredUser::passwordHash).orElse(PasswordHash.OF_NOBODY);
            if (!PasswordHash.matches(hash, call.body().password()) || user.isEmpty()) {
                throw wrong();
            }
            Session session = store.write(sql -> {
                audit.add(sql, caller, call.address(), Deed.of(Routes.SIGN_IN), AuditEntry.DONE);
                return open(sql, user.get());
            });
            LOG.info("{} signed in from {}.", caller.name(), call.address());
            return session;
        } catch (FaultException e) {
            LOG.warn("A sign-in as {} from {} was refused.", caller.name(), call.address());
            store.change(sql -> audit.add(
                    sql,
                    caller,
                    call.address(),
                    Deed.of(Routes.SIGN_IN),
                    e.fault().code()));
            throw e;
        }
    }

    private Session open(Sql sql, StoredUser user) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        Instant until = user.temporaryUntil();
        if (until != null && !now.isBefore(until)) {
            throw ApplianceFault.SIGN_IN_REFUSED.exception(
                    "The temporary password has expired.", "Ask an admin for another.");
        }
        // The password may have been reset while it was being checked.
        if (sql.update(
                        "UPDATE users SET signed_in_at = ? WHERE email = ? AND password_hash = ?",
                        now,
                        user.email(),
                        user.passwordHash())
                == 0) {
            throw wrong();
        }
        var session = new Session(user.email(), new Secret("trs_" + Tokens.random()), now.plus(LIFE), until != null);
        sql.update("DELETE FROM sessions WHERE expires_at <= ?", now);
        sql.update(
                "INSERT INTO sessions (token_hash, email, expires_at) VALUES (?, ?, ?)",
                Tokens.hash(session.token().reveal()),
                user.email(),
                session.expiresAt());
        return session;
    }

    private Empty changePassword(Call<PasswordChange> call) {
        StoredUser user =
                store.read(sql -> StoredUser.require(sql, call.caller().name()));
        Secret next = call.body().next();
        PasswordHash.checkLength(next);
        if (!PasswordHash.matches(user.passwordHash(), call.body().present())) {
            throw UserFault.PASSWORD_REFUSED.exception("The present password is wrong.", "Type it again.");
        }
        if (PasswordHash.matches(user.passwordHash(), next)) {
            throw UserFault.PASSWORD_REFUSED.exception("The new password is the present one.", "Choose another.");
        }
        String hash = PasswordHash.of(next);
        store.change(sql -> {
            if (sql.update(
                            "UPDATE users SET password_hash = ?, temporary_until = NULL WHERE email = ? AND password_hash = ?",
                            hash,
                            user.email(),
                            user.passwordHash())
                    == 0) {
                throw UserFault.PASSWORD_REFUSED.exception("The password was changed meanwhile.", "Sign in again.");
            }
            sql.update(
                    "DELETE FROM sessions WHERE email = ? AND token_hash <> ?",
                    user.email(),
                    call.caller().credential());
        });
        return new Empty();
    }

    private static FaultException wrong() {
        return ApplianceFault.SIGN_IN_REFUSED.exception("The user or the password is wrong.");
    }

    @Override
    public void close() {
        hashing.shutdownNow();
    }
}
