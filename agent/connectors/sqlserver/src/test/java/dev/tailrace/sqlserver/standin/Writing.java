package dev.tailrace.sqlserver.standin;

import static java.util.stream.Collectors.joining;

import dev.tailrace.sqlserver.standin.tds.Answer;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one session does for a writer that H2 has no statement for: bulk copy, the rules of identity columns, and ending others. */
final class Writing {
    private static final String NAME = "(?:\\[(?:[^]]|]])+]|[#\\w]+)";
    private static final String TABLE = "(" + NAME + "(?:\\." + NAME + ")?)";
    private static final String LITERAL = "N?'((?:[^']|'')*)'";

    private static final Pattern WRITTEN = Pattern.compile(
            "^(?:INSERT INTO (\\[.*?]) \\(|UPDATE (?:TOP \\(1\\) )?(\\[.*?]) SET |UPDATE t SET (?=.* JOIN (\\[.*?]) AS t ))");
    private static final Pattern BULK_COLUMN = Pattern.compile("\\[((?:[^]]|]])+)] ([A-Z]+(?:\\(\\w+\\))?)");

    private static final List<Map.Entry<Pattern, BiFunction<Writing, MatchResult, Answer>>> RULES = List.of(
            rule("sp_executesql N'SET FMTONLY ON SELECT \\* FROM (.*) '", Writing::describe),
            rule("select (collation_name, .*) from sys.columns where .*", Writing::traits),
            rule("INSERT BULK " + TABLE + " \\((.*)", Writing::beginCopy),
            rule("SET IDENTITY_INSERT " + TABLE + " (ON|OFF)", Writing::number),
            rule(
                    "SET CONTEXT_INFO 0x(\\w+)",
                    (writing, found) -> writing.session.inH2(
                            "INSERT INTO sys.contexts VALUES (SESSION_ID(), X'" + found.group(1) + "')")),
            rule("KILL (\\d+)", Writing::kill),
            rule(
                    "EXEC sp_getapplock .*",
                    (writing, found) -> writing.session.inH2("SELECT name FROM sys.databases FOR UPDATE")),
            rule("EXEC sp_rename " + LITERAL + ", " + LITERAL + ", N'COLUMN'", Writing::rename),
            rule("ALTER TABLE " + TABLE + " NOCHECK CONSTRAINT \\[(\\w+)]", Writing::uncheck),
            rule(
                    "CREATE TABLE tailrace\\.stage_.*",
                    (writing, found) -> writing.session.inH2(Dialect.toH2(found.group()
                            .replaceAll(
                                    "(c\\d+) \\w+(?:\\([\\w,]+\\))?(?: COLLATE \\w+)? ENCRYPTED",
                                    "$1 varbinary(max) ENCRYPTED")))),
            rule(
                    "(?:CREATE|TRUNCATE) TABLE #.*",
                    (writing, found) -> writing.session.inH2(Dialect.toH2(found.group()))),
            // Dropping would commit. The names are not used again.
            rule("DROP TABLE (?:IF EXISTS #|tailrace\\.stage_).*", (writing, found) -> Answer.DONE));

    private final StandInSession session;
    private String numbered;
    private String copyInto;
    private Map<String, String> announced = Map.of();

    Writing(StandInSession session) {
        this.session = session;
    }

    /** Empty for a statement that is not one of these. */
    Optional<Answer> answer(String sent) {
        // The driver quotes the name of the table that it copies into.
        String statement = sent.replaceAll("\\[tailrace]\\.\\[(stage_\\w+)]", "tailrace.$1");
        for (var rule : RULES) {
            Matcher found = rule.getKey().matcher(statement);
            if (found.matches()) {
                return Optional.of(rule.getValue().apply(this, found));
            }
        }
        guardIdentity(statement);
        return Optional.empty();
    }

    /** The statement that takes one row of the bulk copy that has begun. */
    String bulkInsert(Map<String, String> columns) {
        if (!columns.equals(announced)) {
            throw new ServerException(4816, "Invalid column type from bcp client: " + columns + " for " + announced);
        }
        return Dialect.toH2("INSERT INTO %s (%s) VALUES (%s)"
                .formatted(
                        copyInto,
                        columns.keySet().stream().map(Functions::quoteName).collect(joining(", ")),
                        String.join(", ", Collections.nCopies(columns.size(), "?"))));
    }

    private Answer describe(MatchResult found) {
        String table = Dialect.toH2(found.group(1).replace("''", "'"));
        List<List<?>> columns = List.copyOf(session.inH2("""
                SELECT column_name, data_type, character_maximum_length FROM INFORMATION_SCHEMA.columns
                WHERE ? IN (QUOTE_IDENT(table_schema) || '.' || QUOTE_IDENT(table_name), QUOTE_IDENT(table_name)) ORDER BY ordinal_position""", table).rows());
        if (columns.isEmpty()) {
            throw new ServerException(208, "Invalid object name '" + table + "'.");
        }
        List<Object> samples = new ArrayList<>();
        for (List<?> column : columns) {
            String type = ((String) column.get(1)).toUpperCase(Locale.ROOT);
            boolean text = type.contains("CHAR");
            long bytes = column.get(2) == null ? 0 : ((Number) column.get(2)).longValue() * (text ? 2 : 1);
            // The ciphertext of a short value has this size.
            boolean secret = table.startsWith("\"#stage_") && !column.get(0).equals("n");
            samples.add(
                    text || type.startsWith("BINARY")
                            ? new Answer.Sized(text, secret ? 65 : bytes > 8000 ? -1 : (int) bytes)
                            : (Object) 0L);
        }
        return Answer.named(
                columns.stream().map(column -> (String) column.get(0)).toList(), List.of(samples));
    }

    private Answer traits(MatchResult found) {
        return Answer.named(
                List.of(found.group(1).split(", ", -1)),
                session.inH2(Dialect.toH2(found.group())).rows());
    }

    private Answer beginCopy(MatchResult found) {
        copyInto = found.group(1);
        announced = BULK_COLUMN
                .matcher(found.group(2))
                .results()
                .collect(Collectors.toMap(
                        column -> column.group(1).replace("]]", "]"),
                        column -> column.group(2).toLowerCase(Locale.ROOT)));
        if (copyInto.startsWith("tailrace.stage_") && !found.group(2).contains("ALLOW_ENCRYPTED_VALUE_MODIFICATIONS")) {
            throw new ServerException(206, "Operand type clash");
        }
        return Answer.DONE;
    }

    private Answer number(MatchResult found) {
        boolean on = found.group(2).equals("ON");
        if (on && numbered != null && !numbered.equals(found.group(1))) {
            throw new ServerException(8107, "IDENTITY_INSERT is already ON for table " + numbered + ".");
        }
        numbered = on ? found.group(1) : null;
        return Answer.DONE;
    }

    private void guardIdentity(String statement) {
        Matcher written = WRITTEN.matcher(statement);
        if (!written.find()) {
            return;
        }
        String table = Stream.of(1, 2, 3)
                .map(written::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        for (List<?> identity : session.inH2(
                        "SELECT name FROM sys.columns WHERE is_identity = 1 AND object_id = ?",
                        Functions.objectId(table))
                .rows()) {
            String column = Functions.quoteName((String) identity.get(0));
            if (written.group(1) != null && statement.contains(column) && !table.equals(numbered)) {
                throw new ServerException(
                        544, "Cannot insert explicit value for identity column when IDENTITY_INSERT is set to OFF.");
            }
            if (written.group(1) == null && statement.split(" WHERE | FROM ", -1)[0].contains(column + " = ")) {
                throw new ServerException(8102, "Cannot update identity column " + column + ".");
            }
        }
    }

    private Answer kill(MatchResult found) {
        if (session.database().denied.contains("ALTER ANY CONNECTION")) {
            throw new ServerException(6102, "User does not have permission to use the KILL statement.");
        }
        session.inH2("CALL ABORT_SESSION(" + found.group(1) + ")");
        return Answer.DONE;
    }

    private Answer rename(MatchResult found) {
        String column = found.group(1).replace("''", "'");
        int dot = column.lastIndexOf("].[") + 1;
        session.database()
                .define(
                        session,
                        "ALTER TABLE %s RENAME COLUMN %s TO %s"
                                .formatted(
                                        column.substring(0, dot),
                                        column.substring(dot + 1),
                                        Functions.quoteName(found.group(2).replace("''", "'"))));
        return Answer.DONE;
    }

    private Answer uncheck(MatchResult found) {
        session.inH2(Dialect.toH2("ALTER TABLE " + found.group(1) + " DROP CONSTRAINT " + found.group(2)));
        return session.inH2("UPDATE sys.foreign_keys SET is_disabled = 1 WHERE name = ?", found.group(2));
    }

    private static Map.Entry<Pattern, BiFunction<Writing, MatchResult, Answer>> rule(
            String pattern, BiFunction<Writing, MatchResult, Answer> action) {
        return Map.entry(Pattern.compile(pattern, Pattern.DOTALL), action);
    }
}
