package dev.tailrace.mysql.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A range's bounds come back from a target's ledger, and go into SQL. */
class KeyRangesMutationTest {
    private static final List<String> TYPES =
            List.of("int", "decimal(9,2)", "date", "varchar(9) CHARACTER SET utf8mb4");

    @Test
    void boundsBecomeLiteralsOrAFault() {
        List<KeyPart> key = IntStream.range(0, TYPES.size())
                .mapToObj(index -> new KeyPart(
                        index, "k", MysqlType.parse(TYPES.get(index)).orElseThrow(), null, true))
                .toList();
        List<Column> columns = key.stream()
                .map(part -> new Column("k" + part.column(), part.type().logical(), "", TYPES.get(part.column())))
                .toList();
        KeyRanges ranges = new KeyRanges(
                new TableLayout(new TableName("s", "t"), "s.t", columns, List.of(0, 1, 2, 3), List.of()),
                key,
                key,
                true);
        String bound = "0004 00000004 00000007 0000000c 0002 0000 0000 0002 000c 1388 00000004 00002279 00000002 273b"
                .replace(" ", "");

        assertThat(ranges.within(bound + ":")).contains("`k` > 7", "12.50", "'2024-02-29'", "X'273b'");
        Mutations.ofText(bound + ":" + bound, ":" + bound)
                .feed(bounds -> assertThat(ranges.within(bounds)).doesNotContain(";"));
    }
}
