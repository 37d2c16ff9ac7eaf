package dev.tailrace.postgres.conformance;

import dev.tailrace.testkit.conformance.CompareConformance;
import dev.tailrace.testkit.postgres.PostgresFixture;

class PostgresCompareConformanceTest extends CompareConformance {
    PostgresCompareConformanceTest() {
        super(PostgresFixture.of(14), PostgresFixture.of(18));
    }
}
