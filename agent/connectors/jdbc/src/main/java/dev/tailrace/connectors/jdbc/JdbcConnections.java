package dev.tailrace.connectors.jdbc;

import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.Endpoint;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import javax.net.ssl.X509ExtendedTrustManager;

/** Opens sessions on one database, all set up alike, and can cut them all. It is safe for use by many threads. */
public abstract class JdbcConnections<S extends JdbcSession> implements AutoCloseable {
    /** How long a login may take, and how often a session is looked at for a wait that nobody will answer. */
    protected static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Duration CANCEL_WAIT = Duration.ofSeconds(2);

    private final Endpoint endpoint;
    private final ConnectionFields fields;
    private final Resolver resolver;
    private final Duration patience;
    private final LongAdder statements = new LongAdder();

    /** Every line, with its session once it has logged in. */
    private final Map<Line, Optional<S>> lines = new HashMap<>();

    private boolean closed;

    /** Neither connects nor judges the endpoint's fields. */
    protected JdbcConnections(Endpoint endpoint, ConnectionFields fields, Resolver resolver, Duration patience) {
        this.endpoint = endpoint;
        this.fields = fields;
        this.resolver = resolver;
        this.patience = patience;
    }

    /** An engine's way from a line that is not dialled yet to a session that is set up. */
    @FunctionalInterface
    protected interface Login<S> {
        S logIn(Line line) throws SQLException, IOException;
    }

    public abstract JdbcFaults faults();

    public abstract S open();

    /** Why a login failed, unless it was for being closed. */
    protected abstract FaultException explain(Exception failure, Line line);

    /** What makes the server give up the statements of sessions that were cut. Each is run on a thread of its own. */
    protected abstract List<Runnable> cancellations(List<S> sessions);

    /**
     * Whether the server still works for a session on which no byte has moved for a while. It is asked on a thread of its own,
     * and should ask the server over a {@link #newLine}. Two noes in a row cut the session.
     */
    protected boolean attends(S session) {
        return true;
    }

    /** What the user calls the connection. */
    public final String name() {
        return endpoint.name();
    }

    /** By all its sessions, open or not. */
    public final long statementsSent() {
        return statements.sum();
    }

    /**
     * Does some work in a session that nothing else uses meanwhile, and that keeps nothing of it.
     *
     * @param doing for the fault, as in "listing tables"
     */
    public final <T> T with(String doing, SqlFunction<S, T> work) {
        try {
            return briefly(work);
        } catch (SQLException e) {
            throw faults().of(e, doing);
        }
    }

    /** As {@link #with}, for a caller that words the fault. */
    public <T> T briefly(SqlFunction<S, T> work) throws SQLException {
        try (S session = open()) {
            return work.apply(session);
        }
    }

    /** Cuts every session, cancels what it runs, and refuses new ones. */
    @Override
    public final void close() {
        Map<Line, Optional<S>> open;
        synchronized (this) {
            closed = true;
            open = Map.copyOf(lines);
            lines.clear();
        }
        open.keySet().forEach(Line::cut);
        List<S> sessions = open.values().stream().flatMap(Optional::stream).toList();
        List<Thread> cancels =
                cancellations(sessions).stream().map(JdbcConnections::start).toList();
        long deadline = System.nanoTime() + CANCEL_WAIT.toNanos();
        try {
            for (Thread cancel : cancels) {
                TimeUnit.NANOSECONDS.timedJoin(cancel, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    protected final Settings settings() {
        return Settings.of(endpoint, fields);
    }

    /** The value of one of the engine's own fields that is a choice. */
    public final String choice(Field field) {
        return Settings.choice(endpoint, field);
    }

    /** Empty when there is none. */
    protected final String password() {
        Secret password = endpoint.password();
        return password == null ? "" : password.reveal();
    }

    protected final S connect(Login<S> login) {
        Line line = newLine();
        track(line, Optional.empty());
        try {
            S session = login.logIn(line);
            line.establish();
            track(line, Optional.of(session));
            Vigil.keep(line, patience, () -> attends(session));
            return session;
        } catch (SQLException | IOException e) {
            FaultException fault = isClosed() ? refusal() : explain(e, line);
            release(line);
            throw fault;
        }
    }

    /** A line that {@link #close} does not know. It cuts itself unless it is established in time. */
    protected final Line newLine() {
        Settings settings = settings();
        Line line = new Line(settings, trust(settings), resolver, patience);
        CompletableFuture.delayedExecutor(patience.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(line::cutUnlessEstablished);
        return line;
    }

    void countStatement() {
        statements.increment();
    }

    synchronized void release(Line line) {
        line.cut();
        lines.remove(line);
    }

    private static Thread start(Runnable cancellation) {
        Thread thread = new Thread(cancellation, "cancel");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private X509ExtendedTrustManager trust(Settings settings) {
        try {
            return Trust.of(settings);
        } catch (GeneralSecurityException | IOException e) {
            throw Settings.invalid(
                    endpoint,
                    settings.ca() == null
                            ? "it has no ca, and Java's trust store cannot be read"
                            : "its ca is not a certificate in PEM form");
        }
    }

    private synchronized void track(Line line, Optional<S> session) {
        if (closed) {
            throw refusal();
        }
        lines.put(line, session);
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private FaultException refusal() {
        return ConnectionFault.CONNECTION_CUT.exception(
                faults().message("connecting", "the agent has closed this connection"));
    }
}
