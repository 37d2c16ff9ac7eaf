package dev.tailrace.postgres.connection;

import static java.util.Map.entry;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.TableFault;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** What each SQLSTATE means to a pipeline, and what may be said of it. Keys are whole states or two-letter classes. */
final class SqlStates {
    /** Errors about the session, the server and privileges, whose messages name objects but never values. */
    private static final Set<String> QUOTABLE =
            Set.of("08", "25", "28", "2B", "3D", "40", "42501", "53", "55", "57", "58");

    /** Errors about a statement. A cast or a parser that runs on a row raises them too, and quotes the value. */
    private static final Set<String> QUOTABLE_OF_STATEMENT = Set.of("0A", "3F", "42");

    private static final Map<String, FaultCode> CODES = Map.ofEntries(
            entry("08", ConnectionFault.CONNECTION_CUT),
            entry("08P01", ConnectionFault.STATEMENT_FAILED),
            entry("22", TableFault.ROW_REJECTED),
            entry("23", TableFault.ROW_REJECTED),
            entry("25006", ConnectionFault.SERVER_READ_ONLY),
            entry("25P03", ConnectionFault.SERVER_UNAVAILABLE),
            entry("25P04", ConnectionFault.SERVER_UNAVAILABLE),
            entry("28", ConnectionFault.LOGIN_REJECTED),
            entry("3D", ConnectionFault.DATABASE_INACCESSIBLE),
            entry("40", ConnectionFault.SERVER_BUSY),
            entry("42501", ConnectionFault.PRIVILEGE_MISSING),
            entry("53", ConnectionFault.SERVER_OUT_OF_RESOURCES),
            entry("53400", ConnectionFault.STATEMENT_FAILED),
            entry("55006", ConnectionFault.SERVER_BUSY),
            entry("55P03", ConnectionFault.SERVER_BUSY),
            entry("57", ConnectionFault.SERVER_UNAVAILABLE),
            entry("57P04", ConnectionFault.DATABASE_INACCESSIBLE),
            entry("58000", ConnectionFault.SERVER_OUT_OF_RESOURCES),
            entry("58030", ConnectionFault.SERVER_OUT_OF_RESOURCES));

    private static final Map<String, String> WORDS = Map.ofEntries(
            entry("08", "the connection was cut"),
            entry("0A", "the server does not support what was asked"),
            entry("21", "one row matched several"),
            entry("22", "a value is not valid for its column"),
            entry("22001", "a value is too long for its column"),
            entry("22003", "a number is out of range for its column"),
            entry("22008", "a date or a time is out of range"),
            entry("22012", "an expression divided by zero"),
            entry("22021", "a text is not valid in the database's encoding"),
            entry("22P02", "a value is not one that its type knows"),
            entry("22P03", "a value's binary form does not fit its column's type"),
            entry("22P04", "a row does not fit the table's columns"),
            entry("22P05", "a character does not exist in the database's encoding"),
            entry("23", "a row breaks a constraint"),
            entry("23502", "a NULL is not allowed"),
            entry("23503", "a row breaks a foreign key"),
            entry("23505", "a row repeats a unique key"),
            entry("23514", "a row fails a check, or fits no partition"),
            entry("23P01", "a row breaks an exclusion constraint"),
            entry("3F", "a schema does not exist"),
            entry("42", "the statement does not fit the database's objects"),
            entry("42703", "a column does not exist"),
            entry("42704", "a type, a slot, a publication or another object does not exist"),
            entry("42804", "a value is not of its column's type"),
            entry("42883", "a function or an operator does not exist"),
            entry("428C9", "a generated column cannot be written"),
            entry("42P01", "a table does not exist"),
            entry("54", "a row or an index entry passes one of the server's limits"),
            entry("XX", "the server met an internal error or damaged data"));

    private SqlStates() {}

    static FaultCode code(String state) {
        return CODES.getOrDefault(state, CODES.getOrDefault(classOf(state), ConnectionFault.STATEMENT_FAILED));
    }

    /** Some states mean one thing in general, and that the server or a session has gone when a certain routine raises them. */
    static FaultCode code(ServerErrorMessage error) {
        String state = String.valueOf(error.getSQLState());
        return switch (String.valueOf(error.getRoutine())) {
            // The session that exported the snapshot has ended.
            case "ImportSnapshot", "SetTransactionSnapshot" -> ConnectionFault.CONNECTION_CUT;
            // A walsender takes no command while its server shuts down.
            case "exec_replication_command" -> state.equals("55000") ? ConnectionFault.SERVER_UNAVAILABLE : code(state);
            default -> code(state);
        };
    }

    /** Whether a user's function raised it, and so chose its state, its message and every other field. */
    static boolean isRaised(ServerErrorMessage error) {
        String file = String.valueOf(error.getFile());
        return "exec_stmt_raise".equals(error.getRoutine())
                || "exec_stmt_assert".equals(error.getRoutine())
                || Stream.of("plpy", "plperl", "pltcl", "SPI.xs", "Util.xs").anyMatch(file::startsWith);
    }

    static boolean mayQuote(ServerErrorMessage error) {
        String state = String.valueOf(error.getSQLState());
        boolean pointsIntoOurStatement = hasPosition(error) && error.getWhere() == null;
        return !isRaised(error)
                && (QUOTABLE.contains(state)
                        || QUOTABLE.contains(classOf(state))
                        || (pointsIntoOurStatement && QUOTABLE_OF_STATEMENT.contains(classOf(state))));
    }

    private static boolean hasPosition(ServerErrorMessage error) {
        try {
            return error.getPosition() > 0;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    /** The primary message alone: the detail and the context quote rows. */
    static String quote(ServerErrorMessage error) {
        return error.getMessage() + " (SQLSTATE " + error.getSQLState() + ")";
    }

    static String describe(String state) {
        return words(state) + " (SQLSTATE " + state + ")";
    }

    static String describe(ServerErrorMessage error) {
        String state = String.valueOf(error.getSQLState());
        if (isRaised(error)) {
            return "a trigger or a function raised an error (SQLSTATE " + state + ")";
        }
        StringJoiner facts = new StringJoiner(", ", " (", ")");
        String schema = error.getSchema() == null ? "" : error.getSchema() + ".";
        add(facts, "table " + schema, error.getTable());
        add(facts, "column ", error.getColumn());
        add(facts, "constraint ", error.getConstraint());
        add(facts, "type ", error.getDatatype());
        return words(state) + facts.add("SQLSTATE " + state);
    }

    private static void add(StringJoiner facts, String label, @Nullable String name) {
        if (name != null) {
            facts.add(label + name);
        }
    }

    private static String words(String state) {
        return WORDS.getOrDefault(state, WORDS.getOrDefault(classOf(state), "the statement failed"));
    }

    private static String classOf(String state) {
        return state.substring(0, Math.min(2, state.length()));
    }
}
