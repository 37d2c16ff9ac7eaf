package dev.tailrace.sqlserver.standin;

import dev.tailrace.sqlserver.standin.tds.Answer;
import dev.tailrace.sqlserver.standin.tds.Backend;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import dev.tailrace.sqlserver.standin.tds.TdsServer;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.ServerCertificate;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A database that stands in for one of SQL Server's. H2 keeps its rows and runs its queries, over catalog views as Microsoft documents
 * them. It shows that the connector agrees with our reading of that documentation, and no more.
 */
public final class StandInDatabase implements AutoCloseable {
    /** Answers a statement in the server's place, or returns null to leave it to others. */
    public interface Script {
        Answer answer(StandInSession session, MatchResult statement, List<Object> parameters);
    }

    /** Is told what happens to the tables, as a log would be. */
    public interface Observer {
        /** In the statement's transaction, once the catalog shows it. */
        default void defined(
                StandInSession session, String statement, List<StandInTable> before, List<StandInTable> after) {}

        /** An insert has no old row, and a delete no new one. */
        default void changed(StandInSession session, StandInTable table, Object[] before, Object[] after) {}

        /** Right before others can see the outcome, under the database's lock. */
        default void ending(StandInSession session, boolean commits) {}
    }

    /** Has H2 tell of each change. */
    public static final class Reporter implements org.h2.api.Trigger {
        private int table;

        @Override
        public void init(Connection connection, String schema, String trigger, String name, boolean before, int type) {
            table = Integer.parseInt(trigger.substring(trigger.lastIndexOf('_') + 1));
        }

        @Override
        public void fire(Connection connection, Object[] before, Object[] after) {
            StandInSession session = StandInSession.current();
            StandInTable changed = session.database().views.table(table);
            session.database().observers.forEach(observer -> observer.changed(session, changed, before, after));
        }
    }

    public static final String USER = "replicator";
    public static final String PASSWORD = "stand-in's password";

    /** The account that may log in by NTLM. */
    public static final String WINDOWS_USER = "SHOP\\replicator";

    /** What a login by Entra must show. */
    public static final String TOKEN = "stand-in.token";

    /** By name, as {@code SERVERPROPERTY} gives them. */
    public final Map<String, String> properties = new ConcurrentHashMap<>(
            Map.of("ServerName", "stand-in", "ProductVersion", "16.0.4135.4", "EngineEdition", "3"));

    /** The permissions that the login lacks. */
    public final Set<String> denied = ConcurrentHashMap.newKeySet();

    /** Every statement so far. */
    public final Queue<String> heard = new ConcurrentLinkedQueue<>();

    /** What the next logins are refused with. */
    public final Queue<ServerException> refusals = new ConcurrentLinkedQueue<>();

    public final SystemViews views = new SystemViews();

    /** Set by the first encrypted column. */
    volatile AlwaysEncrypted encryption;

    private final String name =
            "test_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    private final Deque<Map.Entry<Pattern, Script>> scripts = new ConcurrentLinkedDeque<>();
    private final List<Observer> observers = new CopyOnWriteArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();
    private final StandInSession own;
    private final TdsServer server;
    private final ServerCertificate certificate;

    public StandInDatabase() {
        this(null);
    }

    /** With a certificate, it offers TLS. */
    public StandInDatabase(ServerCertificate certificate) {
        this.certificate = certificate;
        own = new StandInSession(this);
        Stream.concat(Functions.definitions(), SystemViews.definitions(name)).forEach(own::inH2);
        own.inH2("COMMIT");
        server = new TdsServer(this::logIn, certificate);
    }

    public String name() {
        return name;
    }

    /** As tests and Tailrace reach it. */
    public SqlServerDatabase database() {
        return new SqlServerDatabase(
                Machine.LOOPBACK,
                server.port(),
                name,
                USER,
                PASSWORD,
                certificate == null ? Map.of() : Map.of("encryption", "require", "ca", certificate.ca()),
                this::close);
    }

    /** For the statements in which a pattern is found. The latest script is asked first. */
    public void script(String pattern, Script script) {
        scripts.addFirst(Map.entry(Pattern.compile(pattern, Pattern.DOTALL | Pattern.CASE_INSENSITIVE), script));
    }

    /** Has the next so many statements in which a pattern is found fail. */
    public void fail(String pattern, int times, int number, String message) {
        AtomicInteger left = new AtomicInteger(times);
        script(pattern, (session, statement, parameters) -> {
            if (left.getAndDecrement() > 0) {
                throw new ServerException(number, message);
            }
            return null;
        });
    }

    public void observe(Observer observer) {
        observers.add(observer);
    }

    public void onClose(Runnable closer) {
        closers.add(closer);
    }

    /** Runs a statement behind the server's back, as H2 has it, and commits. */
    public synchronized Answer inH2(String sql, Object... parameters) {
        Answer answer = own.inH2(sql, parameters);
        own.inH2("COMMIT");
        return answer;
    }

    @Override
    public void close() {
        server.close();
        own.close();
        closers.forEach(Runnable::run);
    }

    Connection openH2() {
        try {
            Connection h2 = DriverManager.getConnection("jdbc:h2:mem:" + name
                    + ";MODE=MSSQLServer;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE;LOCK_TIMEOUT=30000;NON_KEYWORDS=VALUE,KEY,USER,DAY,YEAR"
                    + ";INIT=CREATE SCHEMA IF NOT EXISTS dbo\\;SET SCHEMA dbo");
            h2.setAutoCommit(false);
            return h2;
        } catch (SQLException e) {
            throw new ServerException(4060, "Cannot open database " + name);
        }
    }

    Optional<Answer> scripted(StandInSession session, String statement, List<Object> parameters) {
        for (Map.Entry<Pattern, Script> script : scripts) {
            Matcher found = script.getKey().matcher(statement);
            Answer answer = found.find() ? script.getValue().answer(session, found, parameters) : null;
            if (answer != null) {
                return Optional.of(answer);
            }
        }
        return Optional.empty();
    }

    /** H2 commits before DDL and after it, so a transaction cannot hold any. */
    public synchronized void define(StandInSession session, String statement) {
        List<StandInTable> before = views.tables();
        session.inH2(Dialect.toH2(statement));
        views.refresh(session, statement);
        for (StandInTable table : views.tables()) {
            if (!table.isServers()) {
                session.inH2(
                        "CREATE TRIGGER IF NOT EXISTS %s.report_%d AFTER INSERT, UPDATE, DELETE ON %s FOR EACH ROW CALL '%s'"
                                .formatted(
                                        Dialect.toH2(
                                                Functions.quoteName(table.name().schema())),
                                        table.id(),
                                        table.inH2(),
                                        Reporter.class.getName()));
            }
        }
        observers.forEach(observer -> observer.defined(session, statement, before, views.tables()));
        end(session, true);
    }

    synchronized void end(StandInSession session, boolean commits) {
        observers.forEach(observer -> observer.ending(session, commits));
        session.inH2(commits ? "COMMIT" : "ROLLBACK");
    }

    private Backend logIn(String user, String password, String database) {
        ServerException refusal = refusals.poll();
        if (refusal != null) {
            throw refusal;
        }
        if (!password.equals(Map.of(USER, PASSWORD, "", TOKEN, WINDOWS_USER, "").get(user))) {
            throw new ServerException(18456, "Login failed for user '" + user + "'.");
        }
        if (!database.equals(name)) {
            throw new ServerException(
                    4060, "Cannot open database \"" + database + "\" requested by the login. The login failed.");
        }
        return new StandInSession(this);
    }
}
