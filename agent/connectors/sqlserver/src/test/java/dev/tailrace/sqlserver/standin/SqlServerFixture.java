package dev.tailrace.sqlserver.standin;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.testkit.conformance.EngineFixture;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.LiveServer;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** SQL Server for the conformance suites: stand-ins, or the server that {@code TAILRACE_LIVE_SQLSERVER} names. */
public final class SqlServerFixture implements EngineFixture {
    private static final String VARIABLE = "TAILRACE_LIVE_SQLSERVER";
    private static final String DIGITS = "(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))";

    private final String title;
    private final Supplier<SqlServerDatabase> databases;

    public SqlServerFixture(String title, Supplier<SqlServerDatabase> databases) {
        this.title = title;
        this.databases = databases;
    }

    /** Each makes databases on the server that is named, if one is. Its login is a sysadmin. */
    public static Stream<Supplier<SqlServerDatabase>> live() {
        return LiveServer.named(VARIABLE)
                .map(url -> LiveServer.parse(VARIABLE, "sqlserver", 1433, url))
                .map(server -> () -> create(server));
    }

    @Override
    public SqlServerDatabase newDatabase() {
        return databases.get();
    }

    @Override
    public TableName table(Database database, String name) {
        return new TableName("dbo", name);
    }

    /** Digits joined with digits, because {@code GENERATE_SERIES} came only in 2022. */
    @Override
    public String series(int count) {
        StringJoiner sum = new StringJoiner(" + ", "1 + ", "");
        StringJoiner places = new StringJoiner(" CROSS JOIN ");
        for (long place = 1; place == 1 || place < count; place *= 10) {
            sum.add(place + " * p" + place + ".d");
            places.add(DIGITS + " AS p" + place + "(d)");
        }
        return "(SELECT %s AS n FROM %s WHERE %s <= %d) AS series".formatted(sum, places, sum, count);
    }

    @Override
    public String longText() {
        return "nvarchar(max)";
    }

    /** Every mode has whole rows. */
    @Override
    public void logWholeRows(Database database, String table) {}

    @Override
    public String toString() {
        return title;
    }

    private static SqlServerDatabase create(LiveServer server) {
        SqlServerDatabase admin = new SqlServerDatabase(
                server.host(), server.port(), server.database(), server.user(), server.password(), Map.of(), () -> {});
        String name =
                "test_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        admin.execute("CREATE DATABASE " + name, "ALTER DATABASE " + name + " SET ALLOW_SNAPSHOT_ISOLATION ON");
        Runnable dropping = () -> admin.execute(
                "ALTER DATABASE " + name + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE", "DROP DATABASE " + name);
        return new SqlServerDatabase(
                server.host(), server.port(), name, server.user(), server.password(), Map.of(), dropping);
    }
}
