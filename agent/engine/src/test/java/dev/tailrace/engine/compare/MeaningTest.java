package dev.tailrace.engine.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.engine.TextRows;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeaningTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a":1,"b":[true,null]} | { "b": [true, null], "a": 1 }
            {"a":1,"a":2}           | {"a":2}
            [1.50,100,0]            | [1.5,1e2,-0.0]
            "\\u00e9\\/"            | "é/"
            """)
    void jsonMayBeRespelledOnlyByAnotherEngine(String one, String other) {
        assertThat(same(LogicalType.JSON, true, TextRows.row(one), TextRows.row(other)))
                .isTrue();
        assertThat(same(LogicalType.JSON, false, TextRows.row(one), TextRows.row(other)))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1,2]              | [2,1]
            {"a":1,"b":2}      | {"a":2,"b":1}
            {"a":{"b":1}}      | {"b":{"a":1}}
            {"a":null}         | {}
            []                 | {}
            [[1],2]            | [[1,2]]
            1                  | "1"
            true               | "true"
            "a"                | "a "
            9007199254740993   | 9007199254740992
            1 2                | 1
            {"a":              | {"a" :
            """)
    void jsonThatSaysSomethingElseDiffers(String one, String other) {
        assertThat(same(LogicalType.JSON, true, TextRows.row(one), TextRows.row(other)))
                .isFalse();
    }

    @Test
    void jsonOfAnyDepthIsHashed() {
        String deep = "[".repeat(100_000) + "%s" + "]".repeat(100_000);

        assertThat(same(LogicalType.JSON, true, TextRows.row(deep.formatted("1")), TextRows.row(deep.formatted("1.0"))))
                .isTrue();
    }

    @Test
    void noDamageToJsonKeepsItFromBeingHashed() {
        JsonHash hash = new JsonHash(Hashing.komihash5_0());

        Mutations.of("{\"a\":[1.5e300,\"\\u00e9é\",null],\"b\":{\"c\":true}}".getBytes(UTF_8))
                .feed(json ->
                        assertThat(hash.of(json, 0, json.length)).isEqualTo(hash.of(json.clone(), 0, json.length)));
    }

    @Test
    void theScaleOfADecimalCountsOnlyWithinOneEngine() {
        assertThat(same(LogicalType.DECIMAL, true, decimal("1.5"), decimal("1.5000")))
                .isTrue();
        assertThat(same(LogicalType.DECIMAL, true, decimal("0"), decimal("0.00")))
                .isTrue();
        assertThat(same(LogicalType.DECIMAL, true, decimal("1.5"), decimal("1.5001")))
                .isFalse();
        assertThat(same(LogicalType.DECIMAL, true, decimal("10"), decimal("100")))
                .isFalse();
        assertThat(same(LogicalType.DECIMAL, false, decimal("1.5"), decimal("1.5000")))
                .isFalse();
    }

    @Test
    void aDecimalKeyIsOneKeyAtAnyScaleOfARetypedColumn() {
        MemoryTable target = new MemoryTable(List.of());
        target.retyped = true;
        Meaning meaning = new Meaning(layout(LogicalType.DECIMAL), target, false, 1);

        assertThat(meaning.key(decimal("1.5")))
                .isEqualTo(meaning.key(decimal("1.5000")))
                .isNotEqualTo(meaning.key(decimal("15")));
    }

    @Test
    void nullEmptyBlankAndUnreadableAreFourThings() {
        Meaning meaning = new Meaning(layout(LogicalType.TEXT), new MemoryTable(List.of()), true, 1);

        assertThat(Stream.of(null, "", " ", TextRows.ABSENT).map(value -> meaning.print(TextRows.row(value))[0]))
                .doesNotHaveDuplicates();
    }

    static TableLayout layout(LogicalType type) {
        return new TableLayout(
                new TableName("s", "t"), "t", List.of(new Column("k", type, "any", "any")), List.of(0), List.of());
    }

    private static boolean same(LogicalType type, boolean foreign, Row one, Row other) {
        Meaning meaning = new Meaning(layout(type), new MemoryTable(List.of()), foreign, 1);
        return Arrays.equals(meaning.print(one), meaning.print(other));
    }

    private static Row decimal(String text) {
        return KeyText.read(layout(LogicalType.DECIMAL), "{\"k\":" + text + "}", 1);
    }
}
