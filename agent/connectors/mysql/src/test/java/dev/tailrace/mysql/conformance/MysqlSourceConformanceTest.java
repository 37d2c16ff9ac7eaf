package dev.tailrace.mysql.conformance;

import dev.tailrace.testkit.conformance.CrossingTests;
import dev.tailrace.testkit.conformance.SourceConformance;
import dev.tailrace.testkit.mysql.MysqlFixture;
import dev.tailrace.testkit.mysql.MysqlRelease;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "{0}")
@MethodSource("inBothModes")
class MysqlSourceConformanceTest extends SourceConformance implements CrossingTests {
    MysqlSourceConformanceTest(MysqlFixture server) {
        super(server, server);
    }

    static Stream<MysqlFixture> inBothModes() {
        return Stream.concat(
                MysqlFixture.all().stream(), Stream.of(MysqlRelease.values()).map(MysqlFixture::directLog));
    }
}
