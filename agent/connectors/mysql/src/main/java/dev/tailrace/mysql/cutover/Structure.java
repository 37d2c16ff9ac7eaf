package dev.tailrace.mysql.cutover;

import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.CreateTable;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.cutover.Fixture;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's columns, indexes and constraints, in the words of SHOW CREATE TABLE. */
record Structure(List<Field> fields, List<Index> indexes, List<Check> checks, List<ForeignKey> foreignKeys) {
    private static final String NAME = "`((?:[^`]|``)++)`";
    private static final Pattern PLAIN_COLUMNS = Pattern.compile("\\((?:" + NAME + "(?: DESC)?,? ?)++\\)");
    private static final Pattern PARENT = Pattern.compile("(?:" + NAME + "\\.)?" + NAME);
    private static final Set<String> AFTER_DEFAULT =
            Set.of("ON", "AUTO_INCREMENT", "INVISIBLE", "COMMENT", "CHECK", "WITHOUT");

    /**
     * A column. Its definition is its parts in this order.
     *
     * @param head its name, its type and whether it takes NULL
     * @param value its default, unless that is NULL
     * @param tail its comment and the like
     */
    record Field(
            String name,
            String head,
            @Nullable String value,
            @Nullable String onUpdate,
            boolean autoIncrement,
            String tail) {
        private static final Pattern NEXTVAL = Pattern.compile(
                "`[^`]*+`|'(?:[^'\\\\]|\\\\.)*+'|nextval\\(" + NAME + "\\." + NAME + "\\)", Pattern.DOTALL);

        boolean isFilled() {
            return value != null || onUpdate != null || autoIncrement;
        }

        boolean isNumbered() {
            return autoIncrement || !sequences().isEmpty();
        }

        /** Those of MariaDB that its default draws from. */
        List<TableName> sequences() {
            return value == null
                    ? List.of()
                    : NEXTVAL.matcher(value)
                            .results()
                            .filter(call -> call.group(1) != null)
                            .map(Structure::qualified)
                            .toList();
        }

        /** The same, drawing from other sequences. */
        Field drawing(UnaryOperator<TableName> renamed) {
            String drawn = value == null
                    ? null
                    : NEXTVAL.matcher(value)
                            .replaceAll(call -> Matcher.quoteReplacement(
                                    call.group(1) == null
                                            ? call.group()
                                            : "nextval(" + Sql.quote(renamed.apply(qualified(call))) + ")"));
            return new Field(name, head, drawn, onUpdate, autoIncrement, tail);
        }

        String definition() {
            return head
                    + (value == null ? "" : " DEFAULT " + value)
                    + (onUpdate == null ? "" : " ON UPDATE " + onUpdate)
                    + (autoIncrement ? " AUTO_INCREMENT" : "")
                    + (tail.isEmpty() ? "" : " " + tail);
        }

        Fixture fixture(TableName table) {
            return Fixture.of(Gap.Kind.DEFAULT, table, name, Fixture.filling(name, isNumbered()));
        }
    }

    /**
     * An index.
     *
     * @param kind PRIMARY, UNIQUE, FULLTEXT and so on; empty for an ordinary one
     * @param parts in their brackets
     */
    record Index(String name, String kind, String parts, String options) {
        boolean isPrimary() {
            return kind.equals("PRIMARY");
        }

        String signature() {
            return (isPrimary() ? "UNIQUE" : kind) + parts;
        }

        /** A primary key becomes a unique one. */
        String definition(String as) {
            return ((isPrimary() ? "UNIQUE" : kind) + " KEY " + Sql.quote(as) + " " + parts + " " + options).strip();
        }

        Fixture fixture(TableName table) {
            boolean unique = isPrimary() || kind.equals("UNIQUE");
            return Fixture.of(
                    Gap.Kind.INDEX,
                    table,
                    name,
                    (unique || kind.isEmpty()) && PLAIN_COLUMNS.matcher(parts).matches()
                            ? Fixture.over(names(parts), unique)
                            : null);
        }
    }

    /**
     * A check. One that MariaDB keeps with a column has that column's name.
     *
     * @param condition in its brackets, with what says that it is not enforced
     */
    record Check(String name, String condition) {
        Fixture fixture(TableName table) {
            return Fixture.of(Gap.Kind.CHECK, table, name, name);
        }
    }

    /** The two lists of columns are in their brackets. */
    record ForeignKey(String name, String columns, TableName parent, String parentColumns, String rules) {
        /** InnoDB does the same for RESTRICT, NO ACTION and no rule at all. */
        String signature() {
            return columns
                    + Sql.quote(parent)
                    + parentColumns
                    + rules.replaceAll("ON (DELETE|UPDATE) (RESTRICT|NO ACTION)", "")
                            .strip();
        }

        ForeignKey onto(TableName other) {
            return new ForeignKey(name, columns, other, parentColumns, rules);
        }

        String definition(String as) {
            return ("CONSTRAINT " + Sql.quote(as) + " FOREIGN KEY " + columns + " REFERENCES " + Sql.quote(parent) + " "
                            + parentColumns + " " + rules)
                    .strip();
        }

        Fixture fixture(TableName table) {
            return Fixture.of(Gap.Kind.FOREIGN_KEY, table, name, Fixture.over(names(columns), false));
        }
    }

    static Structure read(MysqlConnection connection, TableName table) throws SQLException {
        return parse(table, Sql.one(connection, "SHOW CREATE TABLE " + Sql.quote(table), row -> row.getString(2)));
    }

    static Structure parse(TableName table, String statement) {
        try {
            return of(table.schema(), CreateTable.parse(statement));
        } catch (IndexOutOfBoundsException | NoSuchElementException e) {
            throw ConnectionFault.SERVER_VERSION_UNSUPPORTED.exception(
                    "The server shows the definition of table " + table + " in a form that Tailrace cannot read.");
        }
    }

    private static Structure of(String database, CreateTable created) {
        Structure structure = new Structure(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (String definition : created.definitions()) {
            List<String> words = words(definition);
            int key = words.indexOf("KEY");
            if (definition.startsWith("`")) {
                structure.addField(words);
            } else if (words.get(0).equals("CONSTRAINT") && words.get(2).equals("CHECK")) {
                structure.checks.add(new Check(unquote(words.get(1)), from(words, 3)));
            } else if (words.get(0).equals("CONSTRAINT")) {
                structure.foreignKeys.add(new ForeignKey(
                        unquote(words.get(1)),
                        words.get(4),
                        parent(database, words.get(6)),
                        words.get(7),
                        from(words, 8)));
            } else if (words.get(0).equals("PRIMARY")) {
                structure.indexes.add(new Index("PRIMARY", "PRIMARY", words.get(2), from(words, 3)));
            } else if (key >= 0) {
                structure.indexes.add(new Index(
                        unquote(words.get(key + 1)),
                        key == 0 ? "" : words.get(0),
                        words.get(key + 2),
                        from(words, key + 3)));
            }
        }
        return structure;
    }

    /** Letter case does not count in a column's name. */
    Optional<Field> field(String name) {
        return fields.stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .findFirst();
    }

    Stream<Fixture> fixtures(TableName table) {
        return Stream.of(
                        indexes.stream().map(index -> index.fixture(table)),
                        fields.stream().filter(Field::isFilled).map(field -> field.fixture(table)),
                        checks.stream().map(check -> check.fixture(table)),
                        foreignKeys.stream().map(key -> key.fixture(table)))
                .flatMap(Function.identity());
    }

    private void addField(List<String> words) {
        String name = unquote(words.get(0));
        List<String> head = new ArrayList<>();
        List<String> tail = new ArrayList<>();
        String value = null;
        String onUpdate = null;
        boolean autoIncrement = false;
        for (int at = 0; at < words.size(); at++) {
            String word = words.get(at);
            if (word.equals("DEFAULT")) {
                int start = at + 1;
                while (at + 1 < words.size() && !followsDefault(words.get(at + 1))) {
                    at++;
                }
                value = from(words.subList(0, at + 1), start);
            } else if (word.equals("ON")) {
                at += 2;
                onUpdate = words.get(at);
            } else if (word.equals("AUTO_INCREMENT")) {
                autoIncrement = true;
            } else {
                (tail.isEmpty() && !followsDefault(word) ? head : tail).add(word);
            }
            if (word.equals("CHECK")) {
                checks.add(new Check(name, words.get(at + 1)));
            }
        }
        fields.add(new Field(
                name, from(head, 0), "NULL".equals(value) ? null : value, onUpdate, autoIncrement, from(tail, 0)));
    }

    private static boolean followsDefault(String word) {
        return AFTER_DEFAULT.contains(word) || word.startsWith("/*");
    }

    /** Cuts at the spaces that are outside quotes and brackets. */
    private static List<String> words(String definition) {
        List<String> words = new ArrayList<>();
        for (int at = 0; at < definition.length(); ) {
            int end = CreateTable.find(definition, at, " ");
            if (end > at) {
                words.add(definition.substring(at, end));
            }
            at = end + 1;
        }
        return words;
    }

    private static String from(List<String> words, int first) {
        return String.join(" ", words.subList(first, words.size()));
    }

    private static TableName parent(String database, String text) {
        MatchResult name = PARENT.matcher(text).results().findFirst().orElseThrow();
        return name.group(1) == null ? new TableName(database, name.group(2).replace("``", "`")) : qualified(name);
    }

    private static TableName qualified(MatchResult name) {
        return new TableName(name.group(1).replace("``", "`"), name.group(2).replace("``", "`"));
    }

    private static List<String> names(String list) {
        return PARENT.matcher(list).results().map(name -> unquote(name.group())).toList();
    }

    private static String unquote(String name) {
        return name.substring(1, name.length() - 1).replace("``", "`");
    }
}
