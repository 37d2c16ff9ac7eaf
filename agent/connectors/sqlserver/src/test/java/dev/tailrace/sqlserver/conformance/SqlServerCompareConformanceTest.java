package dev.tailrace.sqlserver.conformance;

import dev.tailrace.sqlserver.standin.SqlServerFixture;
import dev.tailrace.testkit.conformance.CompareConformance;
import dev.tailrace.testkit.postgres.PostgresFixture;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("dev.tailrace.sqlserver.conformance.SqlServerTargetConformanceTest#servers")
class SqlServerCompareConformanceTest extends CompareConformance {
    SqlServerCompareConformanceTest(SqlServerFixture server) {
        super(PostgresFixture.all().get(0), server);
    }
}
