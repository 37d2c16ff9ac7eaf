package dev.tailrace.mysql.schemas;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Random statements that are valid one after another: mostly changes of rows, and now and then a change of columns. */
final class Migrations {
    static final List<String> TABLES = List.of("t0", "t1", "t2");

    private static final int ROWS = 200;

    /** Few names, so that one often passes from a column to another. */
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");

    /** Each of a kind holds all values of the one before it. */
    private static final List<String> NUMBERS = List.of("SMALLINT", "INT", "BIGINT");

    private static final List<String> TEXTS = List.of("VARCHAR(10)", "VARCHAR(40)", "VARCHAR(300)");

    private record Column(String name, List<String> types, int width, boolean required) {
        String declaration() {
            return types.get(width) + (required ? " NOT NULL" : "");
        }

        Column named(String next) {
            return new Column(next, types, width, required);
        }
    }

    private final Random random;
    private final boolean postgres;
    private final Map<String, List<Column>> columns = new HashMap<>();
    private int lastId = ROWS;

    Migrations(long seed, boolean postgres) {
        random = new Random(seed);
        this.postgres = postgres;
    }

    List<String> create() {
        List<String> statements = new ArrayList<>();
        for (String table : TABLES) {
            columns.put(
                    table,
                    new ArrayList<>(List.of(new Column("a", NUMBERS, 0, true), new Column("b", TEXTS, 0, false))));
            statements.add("CREATE TABLE " + table + " (id INT PRIMARY KEY, a SMALLINT NOT NULL, b VARCHAR(10))");
            statements.add("INSERT INTO " + table + " VALUES "
                    + IntStream.rangeClosed(1, ROWS)
                            .mapToObj(id -> "(" + id + ", " + id + ", 'b" + id + "')")
                            .collect(joining(", ")));
        }
        return statements;
    }

    /** One transaction. Only PostgreSQL's may mix rows and columns. */
    List<String> next() {
        boolean alters = random.nextInt(8) == 0;
        if (alters && !(postgres && random.nextInt(3) == 0)) {
            return alter(oneOf(TABLES));
        }
        List<String> statements = new ArrayList<>(List.of("BEGIN"));
        for (int left = 1 + random.nextInt(5); left > 0; left--) {
            statements.add(change(oneOf(TABLES)));
            if (alters && left == 2) {
                statements.addAll(alter(oneOf(TABLES)));
            }
        }
        statements.add("COMMIT");
        return statements;
    }

    private String change(String table) {
        List<Column> all = columns.get(table);
        int id = 1 + random.nextInt(lastId);
        return switch (random.nextInt(5)) {
            case 0 ->
                "INSERT INTO " + table + " (id, "
                        + all.stream().map(Column::name).collect(joining(", ")) + ") VALUES (" + ++lastId + ", "
                        + all.stream().map(this::value).collect(joining(", ")) + ")";
            case 1 -> "DELETE FROM " + table + " WHERE id = " + id;
            default -> {
                Column column = oneOf(all);
                yield "UPDATE " + table + " SET " + column.name + " = " + value(column) + " WHERE id BETWEEN " + id
                        + " AND " + (id + 2);
            }
        };
    }

    private List<String> alter(String table) {
        List<Column> all = columns.get(table);
        List<String> free = NAMES.stream()
                .filter(name -> all.stream().noneMatch(column -> column.name.equals(name)))
                .toList();
        int index = random.nextInt(all.size());
        Column column = all.get(index);
        int kind = random.nextInt(12);
        List<String> clauses;
        if (kind < 3 && !free.isEmpty()) {
            clauses = List.of(add(all, oneOf(free)));
        } else if (kind < 5 && all.size() > 1) {
            all.remove(index);
            clauses = List.of("DROP COLUMN " + column.name);
        } else if (kind == 5) {
            Column last = all.remove(all.size() - 1);
            all.add(new Column(last.name, last.types, last.width, false));
            clauses = List.of("DROP COLUMN " + last.name, "ADD COLUMN " + last.name + " " + last.types.get(last.width));
        } else if (kind == 6 && !free.isEmpty()) {
            all.set(index, column.named(oneOf(free)));
            clauses = List.of(rename(column.name, all.get(index).name));
        } else if (kind == 7 && index > 0) {
            Column other = all.get(0);
            all.set(0, other.named(column.name));
            all.set(index, column.named(other.name));
            clauses = List.of(rename(other.name, "x"), rename(column.name, other.name), rename("x", column.name));
        } else if (kind == 8 && column.width < 2) {
            all.set(index, new Column(column.name, column.types, column.width + 1, column.required));
            clauses = List.of(
                    postgres
                            ? "ALTER COLUMN " + column.name + " TYPE " + column.types.get(column.width + 1)
                            : modify(all.get(index)));
        } else if (kind == 9 && column.required) {
            all.set(index, new Column(column.name, column.types, column.width, false));
            clauses = List.of(postgres ? "ALTER COLUMN " + column.name + " DROP NOT NULL" : modify(all.get(index)));
        } else if (kind == 10 && postgres) {
            clauses = List.of("ALTER COLUMN " + column.name + " TYPE " + column.types.get(column.width) + " USING "
                    + (column.types.equals(NUMBERS) ? column.name + " / 2" : "reverse(" + column.name + ")"));
        } else if (kind == 10 && column.types.equals(NUMBERS)) {
            all.set(index, new Column(column.name, TEXTS, 1, column.required));
            clauses = List.of(modify(all.get(index)));
        } else {
            return List.of(
                    postgres ? "CLUSTER " + table + " USING " + table + "_pkey" : "ALTER TABLE " + table + " FORCE");
        }
        return clauses.stream()
                .map(clause -> "ALTER TABLE " + table + " " + clause)
                .toList();
    }

    private String add(List<Column> all, String name) {
        Column column =
                new Column(name, random.nextBoolean() ? NUMBERS : TEXTS, random.nextInt(2), random.nextBoolean());
        boolean drawn = postgres && column.types.equals(NUMBERS) && random.nextInt(3) == 0;
        String fill = column.required || random.nextBoolean()
                ? " DEFAULT " + (drawn ? "(random() * 999)" : value(column))
                : "";
        boolean early = !postgres && random.nextBoolean();
        all.add(early ? 0 : all.size(), column);
        return "ADD COLUMN " + name + " " + column.declaration() + fill + (early ? " AFTER id" : "");
    }

    private static String rename(String from, String to) {
        return "RENAME COLUMN " + from + " TO " + to;
    }

    private static String modify(Column column) {
        return "MODIFY " + column.name + " " + column.declaration();
    }

    /** Mostly one that the narrower types would not hold. */
    private String value(Column column) {
        if (!column.required && random.nextInt(4) == 0) {
            return "NULL";
        }
        return column.types.equals(NUMBERS)
                ? String.valueOf(random.nextLong(1L << (15 << column.width)))
                : "'" + "v".repeat(15 * column.width) + random.nextInt(1000) + "'";
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
