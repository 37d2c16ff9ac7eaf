package dev.tailrace.postgres.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The problems of one review. One that several tables share is listed once. */
final class Problems {
    private final Set<Check> checks = new LinkedHashSet<>();

    void add(Check check) {
        checks.add(check);
    }

    void fail(String subject, Fault fault, String... statements) {
        checks.add(Check.failed(subject, fault, statements));
    }

    void warn(String subject, Fault fault, String... statements) {
        checks.add(Check.warning(subject, fault, statements));
    }

    void requireNoFailure() {
        for (Check check : checks) {
            if (check.outcome() == Check.Outcome.FAILED) {
                throw new FaultException(requireNonNull(check.fault()));
            }
        }
    }

    List<Check> list() {
        return List.copyOf(checks);
    }
}
