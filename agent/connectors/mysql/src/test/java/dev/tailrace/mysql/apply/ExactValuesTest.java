package dev.tailrace.mysql.apply;

import static dev.tailrace.mysql.apply.Bench.MANY;
import static dev.tailrace.mysql.apply.Bench.column;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mysql.prepare.CollationNames;
import dev.tailrace.mysql.prepare.Family;
import dev.tailrace.mysql.types.Kind;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.testkit.mysql.MysqlDatabase;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sends each type's hard values by every way that a writer has, and compares with what the server makes of a literal. */
@Execution(ExecutionMode.CONCURRENT)
class ExactValuesTest {
    private static final String POINT = "e6100000010100000000000000000024400000000000003440";
    private static final String WIDE_SET =
            IntStream.range(0, 64).mapToObj(bit -> "'m" + bit + "'").collect(joining(",", "set(", ")"));

    /** Distinct values of one column. With no {@code source}, the source's column is as the target's. */
    private record Case(String declaration, @Nullable LogicalType source, List<String> values) {
        Case(String declaration, String... values) {
            this(declaration, null, List.of(values));
        }

        MysqlType type() {
            return MysqlType.parse(declaration.replaceFirst(" COLLATE .*", "")).orElseThrow();
        }

        Column column(String name) {
            return source == null
                    ? Bench.column(name, declaration.replaceFirst(" COLLATE .*", ""))
                    : new Column(name, source, "foreign", "");
        }

        String value(int index) {
            return values.get(index % values.size());
        }

        String literal(int index) {
            String value = value(index);
            return switch (Family.of(type().kind())) {
                case BYTES, STRUCTURE -> "x'" + value.replace("-", "") + "'";
                case BIT -> "b'" + value + "'";
                case FLOAT ->
                    "'"
                            + (column("v").type() == LogicalType.FLOAT32
                                    ? (double) Float.parseFloat(value)
                                    : Double.parseDouble(value))
                            + "'";
                case EXACT_NUMBER -> value;
                default -> MysqlDatabase.literal(value);
            };
        }

        String image(String name) {
            return "HEX(CAST(" + name + (Family.of(type().kind()) == Family.FLOAT ? " * 1E0" : "") + " AS BINARY))";
        }

        boolean canBeKey() {
            return !List.of(Kind.JSON, Kind.GEOMETRY, Kind.VECTOR, Kind.TEXT, Kind.BLOB)
                            .contains(type().kind())
                    && !values.contains("-0.0");
        }
    }

    private static List<Case> cases(MysqlRelease release) {
        List<Case> cases = new ArrayList<>(List.of(
                new Case("tinyint", "-128", "0", "127"),
                new Case("mediumint unsigned", "0", "16777215"),
                new Case("bigint", "-9223372036854775808", "9223372036854775806", "9223372036854775807"),
                new Case("bigint unsigned", "0", "18446744073709551614", "18446744073709551615"),
                new Case("decimal(65,30)", "-0." + "0".repeat(29) + "1", "0", "9".repeat(35) + "." + "9".repeat(30)),
                new Case("decimal(4,1)", LogicalType.DECIMAL, List.of("-999.9000", "0.000", "10.50")),
                new Case("tinyint(1)", LogicalType.BOOLEAN, List.of("0", "1")),
                new Case("year", "0", "1901", "2000", "2155"),
                new Case("float", "0.1", "16777215", "16777216", "3.4028235E38", "-1.4E-45"),
                new Case("float(7,2)", "0.1", "-99999.99", "1.15"),
                new Case("double", "0.1", "0.30000000000000004", "1.7976931348623157E308", "4.9E-324", "2E-3"),
                new Case("double", LogicalType.FLOAT32, List.of("0.1")),
                new Case("bit(9)", "000000000", "100000001"),
                new Case("bit(64)", "1".repeat(64), "1".repeat(63) + "0", "0".repeat(63) + "1"),
                new Case("date", "0000-00-00", "2020-00-01", "2021-02-31", "0000-01-01", "0001-01-01", "9999-12-31"),
                new Case(
                        "datetime(6)",
                        "0000-00-00 00:00:00",
                        "2021-02-31 01:02:03.000004",
                        "9999-12-31 23:59:59.999999"),
                new Case("timestamp(3)", "0000-00-00 00:00:00", "1970-01-01 00:00:01", "2038-01-19 03:14:07.999"),
                new Case("time(2)", "-838:59:59", "-00:00:00.5", "00:00:00.5", "838:59:59"),
                new Case("time(6)", LogicalType.TIME, List.of("00:00:00.000001", "24:00:00")),
                new Case(
                        "varchar(9) CHARACTER SET utf8mb4",
                        "",
                        "\\N",
                        "NULL",
                        "a\tb\nc\r\\",
                        "\0'\"?\u001a",
                        "😀".repeat(9),
                        "b "),
                new Case("char(3) CHARACTER SET latin1", "", "ä€\u0081", " a"),
                new Case("varchar(3) CHARACTER SET sjis", "表ソ", "能"),
                new Case("varchar(3) CHARACTER SET utf16", "😀", "ä"),
                new Case("text CHARACTER SET utf8mb4", "a", "A", "a ", "ä"),
                new Case(
                        "char(36) CHARACTER SET ascii",
                        LogicalType.UUID,
                        List.of("ffffffff-ffff-ffff-0fff-00000000000a")),
                new Case("binary(16)", LogicalType.UUID, List.of("ffffffff-ffff-ffff-0fff-00000000000a")),
                new Case("varchar(9) CHARACTER SET ascii", LogicalType.BITS, List.of("", "0", "00", "100000001")),
                new Case("binary(4)", "00000000", "5c4e0000", "ff090a20"),
                new Case("blob", "", "00", "20", "e25cf0275c5c0a"),
                new Case("enum('2','1','it''s','ä') CHARACTER SET latin1", "", "1", "2", "it's", "ä"),
                new Case("set('2','1','ä') CHARACTER SET utf8mb4", "", "2", "2,1,ä"),
                new Case("enum('😀','?','😁') CHARACTER SET utf8mb4 COLLATE utf8mb4_bin", "😀", "?", "😁"),
                new Case("enum('a','A') CHARACTER SET binary", "a", "A"),
                new Case(WIDE_SET + " CHARACTER SET ascii", "m0", "m63", "m0,m63"),
                new Case("geometry", POINT, "00000000" + POINT.substring(8))));
        if (release.isMariaDb()) {
            cases.add(new Case("uuid", "00112233-4455-1677-8899-aabbccddeeff", "ffffffff-ffff-ffff-ffff-ffffffffffff"));
            cases.add(new Case("inet6", "::", "2001:db8::ff:42:1", "::ffff:1.2.3.4"));
            cases.add(new Case("inet4", "0.0.0.0", "255.255.255.255"));
        } else {
            cases.add(new Case("double", "0.0", "-0.0"));
            cases.add(new Case(
                    "json",
                    "null",
                    "{\"a\": 2.0, \"b\": [1e20, 18446744073709551615], \"c\": {\"a\": \"😀\\n\\u0000\"}}",
                    "1",
                    "1.0"));
        }
        if (release == MysqlRelease.MYSQL_9) {
            cases.add(new Case("vector(2)", "0000803f0a095c40", "00000000"));
        }
        return cases;
    }

    @ParameterizedTest
    @EnumSource
    void everyValueArrivesAsItLeft(MysqlRelease release) {
        check(MysqlServer.shared(release));
    }

    @ParameterizedTest
    @EnumSource
    void everyValueFillsANewColumn(MysqlRelease release) {
        try (Bench bench = new Bench(MysqlServer.shared(release))) {
            Bench.Table table = bench.table("id INT PRIMARY KEY", List.of(0), column("id", "int"));
            bench.commit(() -> table.writer().insert(table.one(1)));
            List<Column> columns = new ArrayList<>(table.layout().columns());
            List<TableDefinition.Attribute> attributes = new ArrayList<>();
            List<TableChange> changes = new ArrayList<>();
            List<@Nullable Object> values = new ArrayList<>(List.of(2));
            List<String> images = new ArrayList<>();
            for (Case each : cases(release)) {
                // No source can describe labels that its catalog hides, and an ENUM's error value is nobody's default.
                List<String> fills = each.source() != null || CollationNames.mayHideLabels(each.type())
                        ? List.of()
                        : each.values()
                                .subList(
                                        each.value(0).isEmpty() && each.type().kind() == Kind.ENUM ? 1 : 0,
                                        each.values().size());
                for (String value : fills) {
                    Column added = each.column("v" + columns.size());
                    Row fill = Sent.row(
                            new TableLayout(table.layout().name(), "", List.of(added), List.of(), List.of()), value);
                    columns.add(added);
                    values.add(value);
                    images.add(each.image(added.name()));
                    attributes.add(new TableDefinition.Attribute(
                            added.name(),
                            added.declaration(),
                            each.type().extent(),
                            false,
                            "binary".equals(each.type().charset()) ? "binary" : null,
                            null,
                            false,
                            false));
                    changes.add(new TableChange.Added(
                            added.name(), HexFormat.of().formatHex(fill.bytes(), fill.valueOffset(0), fill.length())));
                }
            }
            TableLayout now = new TableLayout(table.layout().name(), "", columns, List.of(0), List.of());

            bench.session.alter(
                    new Reshape(
                            table.layout(),
                            new TableDefinition("mysql", now, attributes, List.of(), List.of(), List.of()),
                            changes),
                    now.name());
            bench.commit(() -> bench.session.writer(now, now.name()).insert(Rows.of(Sent.row(now, values.toArray()))));

            List<List<@Nullable String>> rows =
                    bench.sql.rows("SELECT " + String.join(", ", images) + " FROM " + table.name() + " ORDER BY id");
            for (int at = 0; at < images.size(); at++) {
                assertThat(rows.get(0).get(at))
                        .as(attributes.get(at).declaration())
                        .isEqualTo(rows.get(1).get(at));
            }
        }
    }

    static void check(MysqlServer server) {
        try (Bench bench = new Bench(server)) {
            List<Case> cases = cases(server.release());
            writesValues(bench, cases);
            for (Case each : cases) {
                org.junit.jupiter.api.Assertions.assertAll(
                        each.declaration(), () -> findsRows(bench, each, List.of()), () -> {
                            if (each.canBeKey()) {
                                findsRows(bench, each, List.of(0));
                            }
                        });
            }
        }
    }

    private static void writesValues(Bench bench, List<Case> cases) {
        List<Integer> all = IntStream.range(0, cases.size()).boxed().toList();
        Bench.Table table = bench.table(
                all.stream()
                        .map(at -> "v" + at + " " + cases.get(at).declaration() + " NULL")
                        .collect(joining(", ", "id INT PRIMARY KEY, ", "")),
                List.of(0),
                Stream.concat(
                                Stream.of(column("id", "int")),
                                all.stream().map(at -> cases.get(at).column("v" + at)))
                        .toArray(Column[]::new));
        bench.sql.execute("CREATE TABLE expected LIKE " + table.name());
        for (int id = 0; id < MANY; id++) {
            int row = id;
            bench.sql.execute("INSERT INTO expected VALUES (" + id + ", "
                    + cases.stream().map(each -> each.literal(row)).collect(joining(", ")) + ")");
        }
        Rows full = Rows.of(
                MANY,
                id -> table.row(Stream.concat(Stream.of(id), cases.stream().map(each -> each.value(id)))
                        .toArray()));
        Rows nulls = Rows.of(MANY, id -> table.row(Arrays.copyOf(new Object[] {id}, cases.size() + 1)));
        TableWriter writer = table.writer();
        Map<String, Runnable> ways = Map.of(
                "inserted singly", () -> singly(full, writer::insert),
                "inserted as a set", () -> writer.insert(full),
                "updated singly",
                        () -> {
                            writer.insert(nulls);
                            singly(full, writer::update);
                        },
                "updated as a set",
                        () -> {
                            writer.insert(nulls);
                            writer.update(full);
                        });
        String query = all.stream()
                .map(at -> cases.get(at).image("v" + at))
                .collect(joining(", ", "SELECT ", " FROM %s ORDER BY id"));
        ways.forEach((way, writes) -> {
            bench.session.empty(List.of(table.layout().name()));
            bench.commit(writes);
            assertThat(bench.rows(query.formatted(table.name())))
                    .as(way)
                    .isEqualTo(bench.rows(query.formatted("expected")));
        });
    }

    /** Every value but one is deleted, and that one must be what is left. */
    private static void findsRows(Bench bench, Case each, List<Integer> key) {
        Bench.Table table = bench.table(
                "v " + each.declaration() + (key.isEmpty() ? " NULL, n INT" : " NOT NULL, n INT, PRIMARY KEY (v, n)"),
                key.isEmpty() ? key : List.of(0, 1),
                each.column("v"),
                column("n", "int"));
        int count = each.values().size();
        String query = "SELECT DISTINCT " + each.image("v") + " FROM " + table.name();
        for (int kept = 0; kept < count; kept++) {
            int last = kept;
            IntFunction<Row> row = index -> table.row(each.value(last + 1 + index / MANY), index % MANY);
            bench.commit(() -> table.writer().insert(Rows.of(MANY, index -> row.apply((count - 1) * MANY + index))));
            List<String> expected = bench.rows(query);
            bench.commit(() -> {
                table.writer().insert(Rows.of((count - 1) * MANY, row));
                singly(Rows.of(count - 1, index -> row.apply(index * MANY)), table.writer()::delete);
                table.writer()
                        .delete(Rows.of(
                                (count - 1) * (MANY - 1),
                                index -> row.apply(index / (MANY - 1) * MANY + 1 + index % (MANY - 1))));
            });
            assertThat(bench.rows(query)).as(each.declaration()).hasSize(1).isEqualTo(expected);
            bench.commit(() ->
                    singly(Rows.of(MANY, index -> row.apply((count - 1) * MANY + index)), table.writer()::delete));
        }
    }

    private static void singly(Rows rows, Consumer<Rows> write) {
        IntStream.range(0, rows.size()).forEach(index -> write.accept(Rows.of(rows.get(index))));
    }
}
