package dev.tailrace.mysql.exactness;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.SqlSession;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A source, its targets and a pipeline between them. Closing it drops the databases. */
final class Route implements AutoCloseable {
    private final Database source;
    private final List<Database> targets;
    private final Map<Database, SqlSession> sessions = new LinkedHashMap<>();
    private final TestAgent agent = new TestAgent();
    private final TestPipeline pipeline;

    Route(Database source, Database... targets) {
        this.source = source;
        this.targets = List.of(targets);
        pipeline = agent.pipeline(source, targets).loadWorkers(2);
        Stream.concat(Stream.of(source), Stream.of(targets)).forEach(database -> {
            SqlSession session = database.session();
            sessions.put(database, session);
            // What a source makes of a literal is judged like all else, so it need not be strict.
            session.execute(
                    database instanceof PostgresDatabase
                            ? "SET TimeZone = 'UTC'"
                            : "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES', explicit_defaults_for_timestamp = ON");
        });
    }

    static Database postgres() {
        return PostgresServer.shared().newDatabase();
    }

    static Database on(MysqlRelease release) {
        return MysqlServer.shared(release).newDatabase();
    }

    TestPipeline pipeline() {
        return pipeline;
    }

    void create(List<Sheet> sheets) {
        sheets.forEach(sheet -> sheet.create(source instanceof PostgresDatabase).forEach(session(source)::execute));
    }

    /** Runs statements on the source as one transaction. */
    void commit(List<String> statements) {
        commit(source, statements);
    }

    /** The same on the first target. */
    void commitOnCopy(List<String> statements) {
        commit(targets.get(0), statements);
    }

    /** Defines the way back from the first target, once its tables with no key are fit to be a source's. */
    TestPipeline wayBack() {
        Database copy = targets.get(0);
        TestPipeline back = pipeline.reverse(copy);
        if (source instanceof PostgresDatabase) {
            back.targetSchema("public");
        }
        if (copy instanceof PostgresDatabase) {
            session(copy).execute("SET search_path = " + schema(source));
            session(copy)
                    .column("SELECT relname FROM pg_class WHERE relname LIKE 'keyless%' AND relkind = 'r'")
                    .forEach(table -> session(copy).execute("ALTER TABLE " + table + " REPLICA IDENTITY FULL"));
        }
        return back;
    }

    private void commit(Database database, List<String> statements) {
        session(database).execute("BEGIN");
        statements.forEach(session(database)::execute);
        session(database).execute("COMMIT");
    }

    /** Judges the source and every target. */
    void assertAllHold(List<Sheet> sheets, String when) {
        assertHold(List.copyOf(sessions.keySet()), sheets, when);
    }

    void assertTargetsHold(List<Sheet> sheets, String when) {
        assertHold(targets, sheets, when);
    }

    private void assertHold(List<Database> databases, List<Sheet> sheets, String when) {
        List<String> differences = new ArrayList<>();
        for (Database database : databases) {
            String where = (database.equals(source) ? "source " : "target ")
                    + (database instanceof MysqlDatabase mysql ? mysql.release() : "PostgreSQL");
            String schema = schema(database instanceof MysqlDatabase ? database : source);
            sheets.forEach(sheet -> sheet.differences(database, session(database), schema)
                    .forEach(difference -> differences.add("\n" + where + ": " + difference)));
        }
        assertThat(differences).as(when).isEmpty();
    }

    private static String schema(Database database) {
        return database instanceof MysqlDatabase mysql ? mysql.name() : "public";
    }

    private SqlSession session(Database database) {
        return requireNonNull(sessions.get(database));
    }

    @Override
    public void close() {
        agent.close();
        sessions.values().forEach(SqlSession::close);
        sessions.keySet().forEach(Database::drop);
    }
}
