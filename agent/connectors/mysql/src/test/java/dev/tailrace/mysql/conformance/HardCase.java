package dev.tailrace.mysql.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.mysql.MysqlDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A file of the folder {@code cases}. */
public record HardCase(String name) {
    public static final HardCase SCHEMA_CHANGES = new HardCase("columns-come-and-go.sql");

    public void setUp(MysqlDatabase source) {
        source.execute(section(1, source));
    }

    public void stream(MysqlDatabase source) {
        source.execute(section(2, source));
    }

    /** By plain SQL. The target's tables have the source's columns and no others. */
    public static void assertEqual(MysqlDatabase source, MysqlDatabase target) {
        assertThat(source.tables()).isNotEmpty();
        source.tables().forEach(table -> assertEqual(source, target, table.name()));
    }

    public static void assertEqual(MysqlDatabase source, MysqlDatabase target, String table) {
        String columns =
                "SELECT COLUMN_NAME, DATA_TYPE FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = "
                        + MysqlDatabase.literal(table);
        assertThat(target.rows(columns)).as(table).containsExactlyInAnyOrderElementsOf(source.rows(columns));
        // A FLOAT prints only six digits.
        String query = source.rows(columns).stream()
                .map(column -> "HEX(CONCAT(" + MysqlDatabase.quote(column.get(0))
                        + (column.get(1).equals("float") ? " * 1e0" : "") + "))")
                .collect(joining(", ", "SELECT ", " FROM " + MysqlDatabase.quote(table)));
        assertThat(target.rows(query)).as(table).containsExactlyInAnyOrderElementsOf(source.rows(query));
    }

    @Override
    public String toString() {
        return name;
    }

    /** The ids of XA transactions are the server's, which the cases share. */
    private String section(int number, MysqlDatabase database) {
        try (InputStream in = HardCase.class.getResourceAsStream("cases/" + name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .split("(?m)^-- (setup|stream)$", -1)[number]
                    .replaceAll("(XA \\w+ '\\w+')", "$1, '" + database.name() + "'")
                    .strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
