package dev.tailrace.postgres.conformance;

import dev.tailrace.testkit.conformance.CrossingTests;
import dev.tailrace.testkit.conformance.HeldLogTests;
import dev.tailrace.testkit.conformance.SourceConformance;
import dev.tailrace.testkit.postgres.PostgresFixture;
import dev.tailrace.testkit.sql.Database;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("dev.tailrace.testkit.postgres.PostgresFixture#all")
class PostgresSourceConformanceTest extends SourceConformance implements HeldLogTests, CrossingTests {
    private static final String SLOTS = " FROM pg_replication_slots WHERE database = current_database()";

    PostgresSourceConformanceTest(PostgresFixture server) {
        super(server, server);
    }

    @Override
    public List<String> holds(Database database) {
        return database.column("SELECT 'slot ' || slot_name" + SLOTS
                + " UNION SELECT 'publication ' || pubname FROM pg_publication ORDER BY 1");
    }

    @Override
    public BooleanSupplier releasedUpToNow(Database database) {
        String end = database.text("SELECT pg_current_wal_flush_lsn()");
        return () -> database.text("SELECT confirmed_flush_lsn >= '" + end + "'" + SLOTS)
                .equals("t");
    }
}
