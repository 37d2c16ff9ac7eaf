package dev.tailrace.engine.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.LogInspector;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectionTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT16     | ffff                             | -1
            DECIMAL   | 000200004000000300011388         | -1.500
            DECIMAL   | 00000000f0000000                 | "-Infinity"
            FLOAT64   | 7ff8000000000000                 | "NaN"
            TEXT      | c3a90a                           | "é\\n"
            TEXT      | e9                               | "0xe9"
            BITS      | 000000098080                     | "100000001"
            DATE      | ffffffff                         | "1999-12-31"
            DATE      | 07e7021f0000000000000000         | "2023-02-31"
            INSTANT   | 000000000007a120                 | "2000-01-01 00:00:00.5Z"
            TIMESTAMP | 8000000000000000                 | "-infinity"
            INTERVAL  | ffffffd6e62c1c000000000000000000 | "-49:02:06.976"
            """)
    void printsAChangeAsOneLine(LogicalType type, String hex, String json) throws IOException {
        byte[] value = HexFormat.of().parseHex(hex);
        Bytes row = new Bytes(0).putShort(1).putInt(value.length).put(value, 0, value.length);
        TableLayout table = new TableLayout(
                new TableName("shop", "t"), "t", List.of(new Column("v", type, "", "")), List.of(), List.of());

        new Inspection(new LogInspector() {
                    @Override
                    public List<String> engines() {
                        return List.of("test");
                    }

                    @Override
                    public void read(
                            List<Path> files,
                            int maxRowBytes,
                            ChangeSink sink,
                            Consumer<String> position,
                            Consumer<String> remarks) {
                        position.accept("log.1:9");
                        sink.begin(1, 0);
                        sink.layout(0, table);
                        sink.delete(0, new Row().wrap(row.array(), 0, row.size()));
                    }
                })
                .print(List.of(), 0, new PrintStream(out), remark -> {});

        assertThat(out.toString(UTF_8))
                .isEqualTo(
                        "{\"op\":\"delete\",\"table\":\"shop.t\",\"position\":\"log.1:9\",\"committed\":\"1970-01-01T00:00:00Z\","
                                + "\"before\":{\"v\":" + json + "},\"after\":null}\n");
    }
}
