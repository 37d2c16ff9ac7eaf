package dev.tailrace.mysql.prepare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.mysql.catalog.CreateTable;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.TargetTable.Field;
import dev.tailrace.mysql.prepare.TypeChoice.Declared;
import dev.tailrace.mysql.types.MysqlType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table that is being altered. The server forgets whatever a MODIFY does not repeat, so it holds all that
 * SHOW CREATE TABLE says.
 */
final class ColumnClause {
    private static final Pattern NOW = Pattern.compile("(?i)current_timestamp(\\(\\d?\\))?");
    private static final Pattern NAME_OR_LITERAL =
            Pattern.compile("`((?:[^`]|``)*+)`|'(?:[^'\\\\]++|\\\\.)*+'", Pattern.DOTALL);

    /** The column as the table has it, unless it is new. */
    final @Nullable Field present;

    String name;
    Declared type;
    boolean nullable;
    boolean numbered;
    boolean virtual;

    @Nullable
    String expression;

    @Nullable
    String byDefault;

    private final boolean mariaDb;
    private final List<String> rest = new ArrayList<>();
    private final Declared presentType;
    private final String presentDefinition;

    ColumnClause(String name, Declared type, boolean nullable, Dialect dialect) {
        this.name = name;
        this.type = type;
        this.nullable = nullable;
        mariaDb = dialect.isMariaDb();
        present = null;
        presentType = type;
        presentDefinition = "";
    }

    /**
     * A column that is there.
     *
     * @param shown its line of SHOW CREATE TABLE
     * @param expression what it computes, which that line may misspell
     */
    ColumnClause(Field field, String shown, @Nullable String expression, Dialect dialect) {
        this.expression = expression;
        present = field;
        name = field.name();
        type = new Declared(field.declaration(), field.collation());
        nullable = field.nullable();
        numbered = field.numbered();
        mariaDb = dialect.isMariaDb();
        Deque<String> words = words(shown);
        while (!words.isEmpty()) {
            take(words);
        }
        presentType = type;
        presentDefinition = definition();
    }

    /** The type that the table has for it, or that it was added with. */
    Declared presentType() {
        return presentType;
    }

    boolean isRetyped() {
        return present != null && !type.isSame(presentType);
    }

    /** Has its expression follow columns that are renamed, which MySQL does not do by itself. */
    void follow(Map<String, String> renames) {
        if (expression != null) {
            expression = NAME_OR_LITERAL.matcher(expression).replaceAll(token -> {
                String to = token.group(1) == null
                        ? null
                        : renames.get(TargetTable.fold(token.group(1).replace("``", "`")));
                return Matcher.quoteReplacement(to == null ? token.group() : Sql.quote(to));
            });
        }
    }

    /** The clause that makes a column that is there into this one, unless it is so already. */
    Optional<String> change() {
        String from = requireNonNull(present).name();
        if (!definition().equals(presentDefinition)) {
            return Optional.of(
                    (from.equals(name) ? "MODIFY COLUMN " : "CHANGE COLUMN " + Sql.quote(from) + " ") + sql());
        }
        return from.equals(name)
                ? Optional.empty()
                : Optional.of("RENAME COLUMN " + Sql.quote(from) + " TO " + Sql.quote(name));
    }

    /** As a writer will find it. MariaDB's JSON is text. */
    Field field() {
        Declared stored =
                mariaDb && type.declaration().equals("json") ? Declared.text("longtext", "utf8mb4_bin") : type;
        return new Field(
                name,
                stored.declaration(),
                stored.collation(),
                nullable,
                byDefault != null,
                numbered,
                expression,
                present != null && present.stamped());
    }

    String sql() {
        return Sql.quote(name) + " " + definition();
    }

    /** With no more than an expression needs to know of it. */
    String bare() {
        return Sql.quote(name) + " " + type.sql() + generation();
    }

    /** NULL is spelled out, since a TIMESTAMP may otherwise not allow it. MariaDB says neither of a generated column. */
    private String definition() {
        StringBuilder sql = new StringBuilder((isRetyped() ? type : presentType).sql()).append(generation());
        if (expression == null || !mariaDb) {
            sql.append(nullable ? " NULL" : " NOT NULL");
        }
        if (byDefault != null) {
            sql.append(" DEFAULT ").append(suited(byDefault));
        }
        if (present != null && present.stamped()) {
            sql.append(" ON UPDATE ").append(now());
        }
        sql.append(numbered ? " AUTO_INCREMENT" : "");
        rest.forEach(word -> sql.append(' ').append(word));
        return sql.toString();
    }

    private String generation() {
        return expression == null ? "" : " GENERATED ALWAYS AS (" + expression + (virtual ? ") VIRTUAL" : ") STORED");
    }

    /** The time must have the column's digits, and MySQL takes only an expression for a large type. */
    private String suited(String value) {
        if (NOW.matcher(value).matches()) {
            return now();
        }
        boolean large =
                MysqlType.parse(type.declaration()).filter(Room::isLarge).isPresent();
        return large && !value.startsWith("(") ? "(" + value + ")" : value;
    }

    private String now() {
        return "CURRENT_TIMESTAMP(" + type.type().length() + ")";
    }

    /** Takes the words of one attribute. */
    private void take(Deque<String> words) {
        String word = words.pop();
        switch (word) {
            case "unsigned", "zerofill", "NULL", "AUTO_INCREMENT", "STORED" -> {}
            case "VIRTUAL" -> virtual = true;
            case "COLLATE" -> skip(words, 1);
            case "CHARACTER", "ON" -> skip(words, 2);
            case "GENERATED" -> skip(words, 3);
            case "DEFAULT" ->
                byDefault = Optional.of(words.pop())
                        .filter(value -> !value.equals("NULL"))
                        .orElse(null);
            default -> {
                if (word.equals("NOT") && "NULL".equals(words.peek())) {
                    words.pop();
                } else if (word.equals("CHECK") && ("(json_valid(" + Sql.quote(name) + "))").equals(words.peek())) {
                    words.pop();
                    type = Declared.plain("json");
                } else {
                    rest.add(word);
                }
            }
        }
    }

    private static void skip(Deque<String> words, int count) {
        IntStream.range(0, count).forEach(any -> words.pop());
    }

    /** Those after the name and the type. What stands in quotes or brackets is one word. */
    private static Deque<String> words(String shown) {
        Deque<String> words = new ArrayDeque<>();
        for (int at = 0; at < shown.length(); ) {
            int end = CreateTable.find(shown, at, " ");
            if (end > at) {
                words.add(shown.substring(at, end));
            }
            at = end + 1;
        }
        skip(words, 2);
        return words;
    }
}
