package dev.tailrace.mysql.conformance;

import dev.tailrace.testkit.conformance.CompareConformance;
import dev.tailrace.testkit.conformance.EngineFixture;
import dev.tailrace.testkit.mysql.MysqlFixture;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.postgres.PostgresFixture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0} to {1}")
@MethodSource("routes")
class CompareConformanceTest extends CompareConformance {
    CompareConformanceTest(EngineFixture source, EngineFixture target) {
        super(source, target);
    }

    static Stream<Arguments> routes() {
        MysqlFixture mysql = MysqlFixture.of(MysqlRelease.MYSQL_8_4);
        return Stream.of(
                Arguments.of(mysql, mysql),
                Arguments.of(PostgresFixture.of(18), mysql),
                Arguments.of(MysqlFixture.of(MysqlRelease.MARIADB), PostgresFixture.of(15)));
    }
}
