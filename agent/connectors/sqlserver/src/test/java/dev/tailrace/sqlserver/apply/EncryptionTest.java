package dev.tailrace.sqlserver.apply;

import static dev.tailrace.sqlserver.apply.Bench.ABSENT;
import static dev.tailrace.sqlserver.apply.Bench.row;
import static dev.tailrace.sqlserver.apply.Bench.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.values.DateFields;
import dev.tailrace.sqlserver.rows.Numbers;
import dev.tailrace.sqlserver.standin.AlwaysEncrypted;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.testkit.sql.Database;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver does its own encrypting here, and the cells are decrypted as Microsoft documents the algorithm. */
class EncryptionTest {
    private static final String CLAUSE =
            " ENCRYPTED WITH (COLUMN_ENCRYPTION_KEY = [column_key], ENCRYPTION_TYPE = DETERMINISTIC, ALGORITHM = 'AEAD_AES_256_CBC_HMAC_SHA_256')";

    @AutoClose
    private final StandInDatabase standIn = new StandInDatabase();

    private final Database database = standIn.database();
    private AlwaysEncrypted encryption;

    @BeforeEach
    void makeKeys(@TempDir Path folder) throws Exception {
        encryption = new AlwaysEncrypted(standIn, folder);
    }

    @Test
    void rowsAreEncryptedOneByOneAndFoundByAnEncryptedKey() throws Exception {
        TableDefinition table = create("id int", "name nvarchar(20)");
        try (Bench bench = new Bench(encryption.withKeys())) {
            assertThat(bench.review(table).problems()).isEmpty();
            TableWriter writer = bench.writer(table);
            writer.insert(rows(10, id -> row(id, "private")));
            writer.update(rows(10, id -> row(id, id == 10 ? "geändert" : null)));
            writer.delete(rows(9, id -> row(id, ABSENT)));
            bench.session.commit();
        }
        assertThat(standIn.heard).noneMatch(sql -> sql.startsWith("INSERT BULK"));
        assertThat(decrypted())
                .containsExactly(
                        "0a00000000000000", HexFormat.of().formatHex("geändert".getBytes(StandardCharsets.UTF_16LE)));
    }

    /** Each plain cell is the value as TDS carries it, with integers in eight bytes and times in seven digits. */
    @Test
    void eachTypeIsEncryptedAsItsColumnHasIt() throws Exception {
        record Case(String type, Object value, String cell) {}
        int day = (int) (LocalDate.of(1, 1, 2).toEpochDay() - DateFields.EPOCH_DAY);
        List<Case> cases = List.of(
                new Case("int", -1, "ffffffffffffffff"),
                new Case("bit", new byte[] {1}, "0100000000000000"),
                new Case("tinyint", new byte[] {0, -1}, "ff00000000000000"),
                new Case("smallint", new byte[] {1, 2}, "0201000000000000"),
                new Case("bigint", eight(3), "0300000000000000"),
                new Case("real", Float.floatToRawIntBits(1.5f), "0000c03f"),
                new Case("float", eight(Double.doubleToRawLongBits(1.5)), "000000000000f83f"),
                new Case("decimal(9,2)", decimal("-2.56"), "00000100000000000000000000000000"),
                new Case("money", decimal("0.0001"), "0000000001000000"),
                new Case("varchar(9)", "a", "61"),
                new Case("nvarchar(max)", "a".repeat(4001), "6100".repeat(4001)),
                new Case("varbinary(9)", new byte[] {1, 0}, "0100"),
                new Case(
                        "uniqueidentifier",
                        HexFormat.of().parseHex("000102030405060708090a0b0c0d0e0f"),
                        "030201000504070608090a0b0c0d0e0f"),
                new Case("date", day, "010000"),
                new Case("time(7)", "00:00:00.0000001", "0100000000"),
                new Case("datetime2(6)", eight(day * DateFields.MICROS_PER_DAY + 1), "0a00000000010000"),
                new Case("datetime2(7)", "0001-01-02 00:00:00.0000001", "0100000000010000"),
                new Case("datetime2(0)", eight(1_000_000), "809698000007240b"),
                new Case("datetimeoffset(0)", "2000-01-01 00:00:01 +00:00", "809698000007240b0000"),
                new Case("datetimeoffset(7)", "0001-01-02 01:00:00.0000001 +01:00", "01000000000100003c00"),
                new Case("datetime", eight(997_000), "ac8e00002b010000"),
                new Case("smalldatetime", eight(60_000_000), "ac8e0100"));
        TableDefinition table = create(IntStream.range(0, cases.size())
                .mapToObj(index -> "c" + index + " " + cases.get(index).type())
                .toArray(String[]::new));
        try (Bench bench = new Bench(encryption.withKeys())) {
            TableWriter writer = bench.writer(table);
            writer.insert(Rows.of(row(IntStream.range(0, cases.size())
                    .mapToObj(index -> index == 0 ? -1 : null)
                    .toArray())));
            writer.update(Rows.of(row(cases.stream().map(Case::value).toArray())));
            bench.session.commit();
        }
        assertThat(decrypted())
                .containsExactlyElementsOf(cases.stream().map(Case::cell).toList());
    }

    @Test
    void valuesThatTheDriverWouldChangeAreRefused() {
        TableDefinition table = create("id int", "born date", "code varchar(9)");
        try (Bench bench = new Bench(encryption.withKeys())) {
            Row row = row(1, (int) (LocalDate.of(1582, 10, 10).toEpochDay() - DateFields.EPOCH_DAY), null);
            assertThat(Bench.faultOf(() -> bench.writer(table).insert(Rows.of(row(1, null, "ä"))))
                            .message())
                    .contains("code", "character set");
            assertThat(Bench.faultOf(() -> bench.writer(table).insert(Rows.of(row)))
                            .toString())
                    .contains("VALUE_DOES_NOT_FIT", "born");
        }
    }

    @Test
    void aConnectionWithoutTheKeysIsRefusedBeforeItSendsAValue() {
        TableDefinition table = create("id int");
        try (Bench bench = new Bench(database)) {
            assertThat(bench.review(table).problems())
                    .singleElement()
                    .matches(check -> check.blocks() && check.fault().toString().contains("key-store"));
            assertThat(Bench.faultOf(() -> bench.writer(table)).code()).isEqualTo("TARGET_LACKS_PREREQUISITE");
        }
        assertThat(Bench.faultOf(() -> new Bench(encryption.withKeys().with("key-store-password-file", "hunter2")))
                        .toString())
                .contains("CONNECTION_INVALID", "key-store-password-file")
                .doesNotContain("hunter2");
    }

    @Test
    void ciphertextIsCopiedAsItIs() {
        create("id int", "pay int");
        TableDefinition table = Bench.table("secret", "id int" + CLAUSE, "pay int" + CLAUSE);
        try (Bench bench = new Bench(database)) {
            TableWriter writer = bench.writer(table);
            writer.insert(rows(3, id -> row(cell(id), cell(0))));
            writer.update(rows(3, id -> row(cell(id), id == 1 ? ABSENT : cell(9))));
            writer.move(row(cell(2), ABSENT), row(cell(4), ABSENT));
            writer.delete(Rows.of(row(cell(3), ABSENT)));
            bench.session.commit();
        }
        assertThat(standIn.inH2("SELECT * FROM secret ORDER BY 1").rows().stream()
                        .map(List::toArray)
                        .toArray())
                .isEqualTo(new Object[][] {{cell(1), cell(0)}, {cell(4), cell(9)}});
        try (Bench bench = new Bench(encryption.withKeys())) {
            assertThat(Bench.faultOf(() -> bench.writer(table)).message()).contains("encrypt again");
        }
    }

    @Test
    void ciphertextNeedsTheSameKeyAndLeaveToCopyIt() {
        TableDefinition table = Bench.table("secret", "id int", "name nvarchar(9)" + CLAUSE);
        Function<String, TableDefinition> under = value -> new TableDefinition(
                "sqlserver",
                table.layout(),
                table.attributes(),
                table.uniqueKeys(),
                List.of(),
                List.of(new TableDefinition.Prerequisite(
                        "column encryption key", "", AlwaysEncrypted.KEY, value, List.of())));
        try (Bench bench = new Bench(database)) {
            assertThat(bench.review(under.apply("00")).problems().toString())
                    .contains(
                            "has another column encryption key column_key",
                            "ALTER USER [replicator] WITH ALLOW_ENCRYPTED_VALUE_MODIFICATIONS = ON");
            standIn.inH2("UPDATE sys.database_principals SET allow_encrypted_value_modifications = 1");
            TargetCatalog.Review review = bench.review(under.apply("00 " + encryption.encryptedKey()));
            assertThat(review.problems()).isEmpty();
            assertThat(review.statements().get(0)).contains("[name] nvarchar(9)" + CLAUSE + " NULL");
        }
    }

    /** A table in which every column is encrypted, and its source's definition, in which none is. */
    private TableDefinition create(String... columns) {
        database.execute(Stream.of(columns)
                .map(column -> column.split(" ", -1)[0] + " varbinary(max)")
                .collect(joining(
                        ", ",
                        "CREATE TABLE secret (",
                        ", PRIMARY KEY (" + columns[0].split(" ", -1)[0] + "))")));
        Stream.of(columns)
                .map(column -> column.split(" ", -1))
                .forEach(words -> encryption.encrypt("secret", words[0], words[1]));
        return Bench.table("secret", columns);
    }

    private List<String> decrypted() throws GeneralSecurityException {
        List<String> cells = new ArrayList<>();
        for (List<?> row : standIn.inH2("SELECT * FROM secret").rows()) {
            for (Object cell : row) {
                cells.add(HexFormat.of().formatHex(encryption.decrypt((byte[]) cell)));
            }
        }
        return cells;
    }

    private static byte[] cell(int mark) {
        return ByteBuffer.allocate(65).put((byte) 1).put((byte) mark).array();
    }

    private static byte[] eight(long value) {
        return ByteBuffer.allocate(8).putLong(value).array();
    }

    private static byte[] decimal(String text) {
        Bytes out = new Bytes(0);
        Numbers.write(new BigDecimal(text), out);
        return Arrays.copyOf(out.array(), out.size());
    }
}
