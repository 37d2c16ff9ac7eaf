package dev.tailrace.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.TextRows;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class KeyTextTest {
    private static final TableLayout LINE = new TableLayout(
            new TableName("s", "line"),
            "line",
            List.of(
                    new Column("order", LogicalType.INT32, "integer", "23:-1"),
                    new Column("note", LogicalType.TEXT, "text", "25:-1"),
                    new Column("sku", LogicalType.TEXT, "text", "25:-1")),
            List.of(0, 2),
            List.of());

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BOOLEAN        | true                                   | 01
            INT16          | -32768                                 | 8000
            INT32          | 7                                      | 00000007
            INT64          | 9223372036854775807                    | 7fffffffffffffff
            FLOAT32        | 1.5                                    | 3fc00000
            FLOAT64        | -0.0                                   | 8000000000000000
            FLOAT64        | "NaN"                                  | 7ff8000000000000
            DECIMAL        | 1.50                                   | 000200000000000200011388
            TEXT           | "é\\" "                                | c3a92220
            BYTES          | "0x00ff"                               | 00ff
            BITS           | "101"                                  | 00000003a0
            DATE           | "2000-01-02"                           | 00000001
            DATE           | "infinity"                             | 7fffffff
            TIME           | "00:00:00.000001"                      | 0000000000000001
            TIME_WITH_ZONE | "00:00:01-01:00"                       | 00000000000f424000000e10
            TIMESTAMP      | "1999-12-31 23:59:59.999999"           | ffffffffffffffff
            INSTANT        | "2000-01-01T01:00:00+01:00"            | 0000000000000000
            INTERVAL       | "2 months 3 days 00:00:01"             | 00000000000f42400000000300000002
            UUID           | "00010203-0405-0607-0809-0a0b0c0d0e0f" | 000102030405060708090a0b0c0d0e0f
            NATIVE         | "0x0102"                               | 0102
            NATIVE_TEXT    | "a"                                    | 61
            """)
    void aKeyIsReadInItsTypesEncodingAndCanBeListed(LogicalType type, String json, String hex) {
        TableLayout layout = MeaningTest.layout(type);
        Meaning meaning = meaning(layout);

        Row row = KeyText.read(layout, "{\"k\":" + json + "}", 1);

        assertThat(HexFormat.of().formatHex(row.bytes(), row.valueOffset(0), row.valueOffset(0) + row.valueLength(0)))
                .isEqualTo(hex);
        assertThat(KeyText.write(meaning, meaning.key(row))).isPresent();
    }

    @ParameterizedTest
    @EnumSource(names = {"INT16", "INT32", "INT64", "DATE", "TIMESTAMP", "INSTANT", "INTERVAL", "UUID", "BYTES"})
    void anyValueThatASourceCanHaveCanBeListed(LogicalType type) {
        Meaning meaning = meaning(MeaningTest.layout(type));
        SplittableRandom random = new SplittableRandom(1);
        for (int draw = 0; draw < 200; draw++) {
            Bytes value = new Bytes(0);
            switch (type) {
                case INT16 -> value.putShort(random.nextInt());
                case INT32 -> value.putInt(random.nextInt());
                // PostgreSQL's first day is in 4714 BC.
                case DATE -> value.putInt(random.nextInt(-2_451_545, 2_000_000_000) >> random.nextInt(20));
                case TIMESTAMP, INSTANT ->
                    value.putLong(random.nextLong(-211_813_488_000_000_000L, 9_000_000_000_000_000_000L)
                            >> random.nextInt(20));
                case INT64 -> value.putLong(random.nextLong());
                default -> value.putLong(random.nextLong()).putLong(random.nextLong());
            }
            Bytes key = new Bytes(0).putShort(1).putInt(value.size()).put(value.array(), 0, value.size());

            assertThat(KeyText.write(meaning, new Key(Arrays.copyOf(key.array(), key.size()))))
                    .as(HexFormat.of().formatHex(value.array(), 0, value.size()))
                    .isPresent();
        }
    }

    @Test
    void membersMayComeInAnyOrderAndNumbersInQuotes() {
        Meaning meaning = meaning(LINE);

        assertThat(KeyText.write(meaning, meaning.key(KeyText.read(LINE, " { \"sku\": \"a\", \"order\": \"7\" } ", 1))))
                .contains("{\"order\":7,\"sku\":\"a\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                       | is not a JSON object
            ["secret"]                               | is not a JSON object
            {"sku":"secret"                          | is not valid JSON
            {"sku":"secret"}                         | lacks column order
            {"order":1,"sku":"a","secret":1}         | has a member that is not a key column
            {"order":1,"sku":"a","note":"secret"}    | has a member that is not a key column
            {"order":1,"sku":"a","sku":"secret"}     | names column sku twice
            {"order":"secret","sku":"a"}             | has a value for column order that is not an integer of 32 bits
            {"order":1.5,"sku":"a"}                  | has a value for column order that is not an integer of 32 bits
            {"order":2147483648,"sku":"a"}           | has a value for column order that is not an integer of 32 bits
            {"order":1,"sku":null}                   | has a value for column sku that is not a string
            {"order":1,"sku":["secret"]}             | has a value for column sku that is not a string
            {"order":1,"sku":"a"} {}                 | goes on after its object
            """)
    void aWrongKeyIsRefusedWithoutBeingQuoted(String key, String reason) {
        assertThatThrownBy(() -> KeyText.read(LINE, key, 3)).isInstanceOfSatisfying(FaultException.class, e -> {
            assertThat(e.fault().code()).isEqualTo("KEY_INVALID");
            assertThat(e.fault().message()).isEqualTo("Key 3 for table s.line " + reason + ".");
            assertThat(e.fault().remedy()).endsWith("members order, sku.");
        });
    }

    @Test
    void aKeyThatNoSourceCouldHaveIsNotListed() {
        Meaning meaning = meaning(Churn.KEYED);

        assertThat(KeyText.write(meaning, meaning.key(TextRows.row(null, "", ""))))
                .isEmpty();
        assertThat(KeyText.write(meaning, meaning.key(TextRows.row(TextRows.ABSENT, "", ""))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DECIMAL  | -1.50e3
            INSTANT  | "2025-02-29 23:59:59.5+05:30 BC"
            INTERVAL | "-2 months 3 days -100:00:01.25"
            BYTES    | "0x00ff"
            """)
    void aDamagedKeyIsReadOrRefused(LogicalType type, String json) {
        TableLayout layout = MeaningTest.layout(type);

        Mutations.ofText("{\"k\":" + json + "}")
                .feed(text ->
                        assertThat(KeyText.read(layout, text, 1).isComplete()).isTrue());
    }

    private static Meaning meaning(TableLayout layout) {
        return new Meaning(layout, new MemoryTable(List.of()), false, 1);
    }
}
