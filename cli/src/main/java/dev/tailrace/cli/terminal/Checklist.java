package dev.tailrace.cli.terminal;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.figures.Figures;
import java.util.ArrayList;
import java.util.List;

/** Checks as lines to read, with each statement on lines of its own to copy. */
public final class Checklist {
    private static final String INDENT = "      ";

    private Checklist() {}

    public static List<String> lines(List<Check> checks) {
        List<String> lines = new ArrayList<>();
        for (Check check : checks) {
            String mark = switch (check.outcome()) {
                case PASSED -> "ok    ";
                case WARNING -> "warn  ";
                case FAILED -> "FAIL  ";
            };
            lines.add(mark + check.subject() + (check.detail().isEmpty() ? "" : ": " + check.detail()));
            Fault fault = check.fault();
            if (fault != null) {
                lines.add(INDENT + fault.remedy() + " [" + fault.code() + "]");
            }
            lines.addAll(statements(check.statements(), INDENT + "    "));
        }
        return lines;
    }

    public static List<String> statements(List<String> statements, String indent) {
        return statements.stream()
                .flatMap(statement -> terminated(statement).lines())
                .map(indent::concat)
                .toList();
    }

    private static String terminated(String statement) {
        return statement.stripTrailing().endsWith(";") ? statement : statement + ";";
    }

    /** Throws when any check blocks. The subject is what was checked, as in "Connection shop". */
    public static void requirePassed(String subject, List<Check> checks) {
        if (checks.stream().anyMatch(Check::blocks)) {
            throw failure(subject, checks);
        }
    }

    public static FaultException failure(String subject, List<Check> checks) {
        List<Check> failed = checks.stream().filter(Check::blocks).toList();
        return ClientFault.CHECKS_FAILED.exception(subject + " failed " + Figures.count(failed.size(), "check") + ".");
    }
}
