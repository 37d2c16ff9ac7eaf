package dev.tailrace.mysql.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.JdbcSession;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.mutation.Playback;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.charsets.JavaCodeTables;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.types.MysqlType;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.mysql.MysqlRelease;
import dev.tailrace.testkit.mysql.MysqlServer;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The server's packets in answer to a load's query, down to the values in its rows. */
class ResultRowsMutationTest {
    private static final int MAX_ROW_BYTES = 1 << 20;
    private static final String END = "fe 0000 0200";

    /** Each type, with a value of it in hex. */
    private static final List<List<String>> VALUES = List.of(
            List.of("int", "07000000"),
            List.of("bigint unsigned", "ffffffffffffffff"),
            List.of("double", "000000000000f83f"),
            List.of("decimal(9,2)", text("-12.50")),
            List.of("bit(9)", "02 01ff"),
            List.of("date", "04 e807 02 1d"),
            List.of("datetime(6)", "0b e807 02 1d 0c 22 38 01000000"),
            List.of("time(6)", "0c 01 01000000 02 03 04 05000000"),
            List.of("uuid", text("3e11fa47-71ca-11e1-9e33-c80aa9429562")),
            List.of("char(4) CHARACTER SET latin1", "02 e920"),
            List.of("varchar(4) CHARACTER SET utf16", "04 d83dde00"),
            List.of("set('','a') CHARACTER SET latin1", "0200000000000000"));

    private static final TableLayout TABLE = new TableLayout(
            new TableName("s", "t"),
            "s.t",
            VALUES.stream()
                    .map(value -> value.get(0))
                    .map(type ->
                            new Column(type, MysqlType.parse(type).orElseThrow().logical(), type, type))
                    .toList(),
            List.of(0),
            List.of());

    private static final String ROW =
            "0000" + VALUES.stream().map(value -> value.get(1)).collect(joining());

    private Connections connections;
    private ReadView view;

    @BeforeEach
    void begin() {
        connections = new Connections(
                MysqlServer.shared(MysqlRelease.MARIADB).newDatabase().endpoint("shop"));
        view = new ReadView(connections, new Charsets(new JavaCodeTables()));
        view.begin();
    }

    @AfterEach
    void end() {
        view.close();
        connections.close();
    }

    @Test
    void aRowIsReadOrEndsInAFault() {
        Mutations.of(bytes(ROW))
                .times(1_000)
                .feed(row -> read(answer(HexFormat.of().formatHex(row))));
    }

    @Test
    void anAnswerEndsInRowsOrAFault() {
        Mutations.of(answer(ROW)).times(1_000).allocating(16 << 20).feed(this::read);
    }

    private void read(byte[] answer) throws ReflectiveOperationException {
        Field connection = ReadView.class.getDeclaredField("connection");
        connection.setAccessible(true);
        new Playback(answer).plugInto(JdbcSession.class, (JdbcSession) connection.get(view));
        view.read(
                TABLE,
                "",
                new RowLimit(MAX_ROW_BYTES, Allowance.UNSHARED),
                row -> assertThat(row.isComplete()).isTrue());
    }

    /** To the preparing of a statement, to a ping, and to its execution. */
    private static byte[] answer(String row) {
        return packets(
                "00 01000000 0100 0000 00 0000",
                text("def"),
                END,
                "00 00 00 0200 0000",
                "01",
                text("def"),
                END,
                "00" + row,
                END);
    }

    private static byte[] packets(String... payloads) {
        Bytes packets = new Bytes(0);
        for (String hex : payloads) {
            byte[] payload = bytes(hex);
            Fields.putLittle(packets, payload.length, Integer.BYTES);
            packets.put(payload, 0, payload.length);
        }
        return Arrays.copyOf(packets.array(), packets.size());
    }

    private static String text(String ascii) {
        return "%02x".formatted(ascii.length()) + HexFormat.of().formatHex(ascii.getBytes(UTF_8));
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
