package dev.tailrace.mysql.connection;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.TableFault;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an error means to a pipeline, and what may be said of it. Most SQLSTATEs are HY000, so the number decides. Past 3000
 * the two servers number their errors apart, and only numbers that do not clash are listed.
 */
record ServerError(int number, String state, String message) {
    /** Errors about the session, the server and privileges, whose messages name objects but never values. */
    private static final Map<FaultCode, Set<Integer>> QUOTABLE = Map.ofEntries(
            Map.entry(ConnectionFault.CONNECTION_CUT, Set.of(1152, 1154, 1156, 1158, 1159, 1160, 1161, 1184)),
            Map.entry(ConnectionFault.LOGIN_REJECTED, Set.of(1045, 1129, 1130, 1698, 1820, 1862, 3118)),
            Map.entry(ConnectionFault.DATABASE_INACCESSIBLE, Set.of(1049, 1102)),
            Map.entry(ConnectionFault.PRIVILEGE_MISSING, Set.of(1044, 1142, 1143, 1227, 1370)),
            Map.entry(ConnectionFault.SERVER_UNAVAILABLE, Set.of(1047, 1053, 1317, 1927, 1969, 3024, 3032, 3168, 3169)),
            Map.entry(ConnectionFault.SERVER_BUSY, Set.of(1020, 1205, 1213, 1614, 1637, 3101, 3572)),
            Map.entry(
                    ConnectionFault.SERVER_OUT_OF_RESOURCES,
                    Set.of(3, 1021, 1026, 1030, 1037, 1038, 1040, 1041, 1114, 1135, 1203, 1206, 1226, 1461)),
            Map.entry(ConnectionFault.SERVER_READ_ONLY, Set.of(1036, 1792, 1836, 1874)),
            Map.entry(PipelineFault.TABLE_REWRITTEN, Set.of(1412)),
            Map.entry(
                    ConnectionFault.STATEMENT_FAILED,
                    Set.of(1050, 1051, 1054, 1109, 1118, 1146, 1148, 1153, 1193, 1197, 1236, 1290, 1381, 1390, 3948)));

    private static final String INVALID = "a value is not valid for its column";

    private static final Map<Integer, String> ROWS = Map.ofEntries(
            Map.entry(1048, "a NULL is not allowed"),
            Map.entry(1062, "a row repeats a unique key"),
            Map.entry(1261, "a row does not fit the table's columns"),
            Map.entry(1262, "a row does not fit the table's columns"),
            Map.entry(1263, "a NULL is not allowed"),
            Map.entry(1264, "a number or a time is out of range for its column"),
            Map.entry(1265, "a value would be cut or rounded to fit its column"),
            Map.entry(1292, INVALID),
            Map.entry(1300, "a text is not valid in its character set"),
            Map.entry(1364, "a column has neither a value nor a default"),
            Map.entry(1366, INVALID),
            Map.entry(1406, "a value is too long for its column"),
            Map.entry(1416, INVALID),
            Map.entry(1451, "a row breaks a foreign key"),
            Map.entry(1452, "a row breaks a foreign key"),
            Map.entry(1526, "a row fits no partition"),
            Map.entry(1586, "a row repeats a unique key"),
            Map.entry(3140, "a value is not valid JSON"),
            Map.entry(3643, "a spatial value has another SRID than its column"),
            Map.entry(3819, "a row fails a check"));

    /** The name stands at the very end of a message, after any value, or in a message that has none. */
    private static final List<Pattern> NAMES = Stream.of(
                    ".* for (column (?:'[^']{1,200}'|`[^`]*`\\.`[^`]*`\\.`[^`]*`)) at row \\d+",
                    "Duplicate entry .* for (key '[^']{1,200}')",
                    "(Column '[^']{1,64}') cannot be null",
                    "(Field '[^']{1,64}') doesn't have a default value",
                    "Check (constraint '[^']{1,64}') is violated\\.",
                    "(CONSTRAINT `[^`]{1,200}`) failed for `[^`]*`\\.`[^`]*`",
                    "Cannot [a-z ]+ row: a foreign key constraint fails \\(`[^`]*`\\.`[^`]*`, (CONSTRAINT `[^`]*`) .*")
            .map(pattern -> Pattern.compile(pattern, Pattern.DOTALL))
            .toList();

    private static final int OPTION_PREVENTS_STATEMENT = 1290;
    private static final int SIGNALLED = 1644;

    FaultCode code() {
        if (isAboutRow()) {
            return TableFault.ROW_REJECTED;
        }
        if (number == OPTION_PREVENTS_STATEMENT && message.matches("(?s).*read[-_]only.*")) {
            return ConnectionFault.SERVER_READ_ONLY;
        }
        return listed().orElse(
                        state.startsWith("08") ? ConnectionFault.CONNECTION_CUT : ConnectionFault.STATEMENT_FAILED);
    }

    boolean isAboutRow() {
        return isRaised() || ROWS.containsKey(number) || state.startsWith("22") || state.startsWith("23");
    }

    String describe() {
        if (isRaised()) {
            return "a trigger raised an error (error " + number + ")";
        }
        if (!isAboutRow()) {
            return listed().isPresent()
                    ? quote()
                    : "the statement failed (error " + number + ", SQLSTATE " + state + ")";
        }
        String name = NAMES.stream()
                .map(pattern -> pattern.matcher(message))
                .filter(Matcher::matches)
                .map(match -> match.group(1).split(" ", 2))
                .map(words -> words[0].toLowerCase(Locale.ROOT) + " " + words[1] + ", ")
                .findFirst()
                .orElse("");
        String words = ROWS.getOrDefault(number, state.startsWith("23") ? "a row breaks a constraint" : INVALID);
        return words + " (" + name + "error " + number + ")";
    }

    String quote() {
        return message + " (error " + number + ")";
    }

    /** A user's SIGNAL chooses its message, and may choose its number. */
    private boolean isRaised() {
        return number == SIGNALLED || state.startsWith("45");
    }

    private Optional<FaultCode> listed() {
        return QUOTABLE.entrySet().stream()
                .filter(kind -> kind.getValue().contains(number))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
