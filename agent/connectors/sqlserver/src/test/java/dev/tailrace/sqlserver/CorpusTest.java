package dev.tailrace.sqlserver;

import static dev.tailrace.sqlserver.Corpus.files;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.files.Dossier;
import dev.tailrace.sqlserver.inspect.SqlServerInspector;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Edit;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.pages.PageImages;
import dev.tailrace.sqlserver.pages.Pages;
import dev.tailrace.sqlserver.rows.CodePages;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.sqlserver.rows.StoredColumn;
import dev.tailrace.sqlserver.rows.StoredTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that real servers wrote, from the folder that {@code TAILRACE_CORPUS} names. */
@Tag("corpus")
class CorpusTest {
    private static final String STEPS = "steps2016_full.bak steps2016_log1.trn steps2016_log2.trn steps2016_log3.trn";
    private static final int MEMORY = 256 << 20;

    private static final PageImages NO_IMAGES = new PageImages() {
        @Override
        public Optional<PageImage> find(long id) {
            return Optional.empty();
        }

        @Override
        public LongStream inUse(Set<Long> units) {
            return LongStream.empty();
        }
    };

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "musicstore2012.ldf, 175, 3113",
        "products2019.ldf, 260, 11102",
        "northwind2008.ldf, 471, 4877",
        "northwind2022.ldf, 633, 19902",
        "steps2016_log1.trn, 24, 177",
        "steps2016_log2.trn, 14, 81",
        "steps2016_log3.trn, 14, 46",
        "steps2016_full.bak, 3, 73",
        "steps2016_diff.bak, 3, 3"
    })
    void everyBlockAndRecordIsRead(String file, int blocks, int records) {
        List<Lsn> read = new ArrayList<>();
        try (Dossier dossier = Dossier.open(files(file), MEMORY)) {
            dossier.forwards(record -> read.add(record.lsn()));

            assertThat(dossier.blocks()).isEqualTo(blocks);
        }
        assertThat(read).hasSize(records).isSorted();
        assertThat(printed(file).fault()).isNull();
    }

    /** The server wrote both sides. */
    @ParameterizedTest
    @CsvSource({
        "musicstore2012.mdf musicstore2012.ldf, 24",
        "products2019.mdf products2019.ldf, 36",
        "northwind2008.mdf northwind2008.ldf, 24",
        "steps2016_diff.bak " + STEPS + ", 1"
    })
    void pagesThatAreReplayedFromTheLogAloneEqualTheStoredOnes(String names, int expected) {
        try (Dossier dossier = Dossier.open(files(names), MEMORY)) {
            Pages pages = new Pages(NO_IMAGES, Set.of(), MEMORY);
            Set<Long> formatted = new HashSet<>();
            List<Long> compared = new ArrayList<>();
            dossier.forwards(record -> {
                pages.redo(record);
                if (record.operation() == Operation.FORMAT_PAGE
                        && List.of(1, 3, 4).contains(record.fixed().u8(48))) {
                    formatted.add(record.page());
                }
                // These change counters in the server's own tables, and log no bytes.
                if (record.operation() == Operation.COUNT_DELTA || record.operation() == Operation.ROOT_CHANGE) {
                    formatted.remove(record.page());
                }
                if (record.operation().namesPage() && formatted.contains(record.page())) {
                    dossier.pages()
                            .find(record.page())
                            .filter(image -> image.lsn().equals(record.lsn()))
                            .ifPresent(image -> {
                                List<Span> stored = image.rows();
                                assertThat(IntStream.rangeClosed(0, stored.size())
                                                .mapToObj(slot -> pages.row(image.id(), slot, record.lsn())))
                                        .isEqualTo(Stream.concat(stored.stream(), Stream.of((Span) null))
                                                .map(Optional::ofNullable)
                                                .toList());
                                compared.add(image.id());
                            });
                }
            });

            assertThat(compared).hasSize(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            musicstore2012 | Albums insert=230, Artists insert=305, Carts delete=3, Carts insert=18, Carts update=20, Genres insert=15, OrderDetails insert=3, Orders insert=2
            products2019 | Products update=1
            northwind2008 | Categories update=6, EmployeeTerritories insert=49, Orders insert=102, Products insert=77, Region insert=4, Shippers insert=3, Suppliers insert=29, Territories insert=53
            """)
    void eachTableHasItsChanges(String name, String counts) {
        Printed printed = printed(name + ".mdf " + name + ".ldf");
        Map<String, Long> found = printed.lines().stream()
                .collect(Collectors.groupingBy(
                        line -> line.get("table").asText().replace("dbo.", "") + " "
                                + line.get("op").asText(),
                        TreeMap::new,
                        Collectors.counting()));
        // Entity Framework's own table.
        found.remove("__MigrationHistory insert");

        assertThat(found).hasToString("{" + counts + "}");
        assertThat(printed.remarks()).noneMatch(remark -> remark.contains("stored bytes"));
    }

    @Test
    void theMusicStoresChangesBuildTheRowsOfItsDataFile() {
        List<Path> files = files("musicstore2012.mdf musicstore2012.ldf");
        Built built = new Built();
        new SqlServerInspector().read(files, MEMORY, built, position -> {}, remark -> {});

        Map<String, List<Span>> stored =
                storedRows(files, (table, row) -> Built.of(table.read(row, pointer -> Optional.empty())));

        assertThat(Stream.of("Albums", "Genres", "Artists", "OrderDetails", "Orders", "Carts")
                        .map(table -> {
                            assertThat(built.rows.get(table))
                                    .as(table)
                                    .containsExactlyInAnyOrderElementsOf(stored.get(table));
                            return stored.get(table).size();
                        }))
                .containsExactly(230, 15, 305, 3, 2, 15);
    }

    @Test
    void valuesAreWhatTheApplicationsWrote() {
        JsonNode album = printed("musicstore2012.mdf musicstore2012.ldf")
                .of("dbo.Albums", "insert")
                .get(0);
        Printed northwind = printed("northwind2008.mdf northwind2008.ldf");
        List<String> homePages = northwind.of("dbo.Suppliers", "insert").stream()
                .map(line -> line.at("/after/HomePage").asText())
                .toList();

        assertThat(Printed.brief(album)).startsWith("insert [1, 4, 162, ...And Justice For All, 8.99, ");
        assertThat(album.get("position").asText()).isEqualTo(new Lsn(0x20, 0x88, 0xcc).toString());
        assertThat(album.get("committed").asText()).isEqualTo("2012-10-22T17:59:51.270Z");
        assertThat(printed("products2019.mdf products2019.ldf").changes())
                .containsExactly("update [1, Chai, 0x00000000000007d3] [1, Chai2, 0x0000000000001771]");
        assertThat(homePages.get(1)).isEqualTo("#CAJUN.HTM#");
        assertThat(homePages.get(5))
                .startsWith("Mayumi's (on the World Wide Web)#")
                .hasSize(90);
    }

    @Test
    void aChainOfBackupsIsReadAndAGapInItRefused() {
        Printed chain = printed(STEPS);

        assertThat(chain.lines())
                .map(line -> line.get("op").asText().equals("truncate")
                        ? "truncate"
                        : line.at("/after/step").asText())
                .containsExactlyElementsOf(Stream.concat(
                                Stream.of("40", "truncate"),
                                IntStream.range(0, 30).mapToObj(Integer::toString))
                        .toList());
        assertThat(chain.lines().get(31).at("/after/dt").asText()).startsWith("2019-05-02 21:15:26.243");
        assertThat(chain.remarks()).isEmpty();
        assertThat(printed(STEPS.replace(" steps2016_log2.trn", "")).code()).isEqualTo("LOG_GAP");
    }

    /** Its tables are copies of those in the other Northwind's data file, made by statements that logged their columns and no row. */
    @Test
    void aLogAloneGivesTheTablesThatWereCreatedInIt() {
        Printed printed = printed("northwind2022.ldf");
        List<Path> original = files("northwind2008.mdf northwind2008.ldf");
        List<String> customers = storedRows(
                        original,
                        (table, row) ->
                                "delete " + Built.texts(table.layout(), table.read(row, pointer -> Optional.empty())))
                .get("Customers");
        List<Span> products = storedRows(original, (table, row) -> row).get("Products").stream()
                .sorted(Comparator.comparing(row -> row.u32(4)))
                .toList();

        assertThat(printed.of("dbo.Customers_1", "delete"))
                .map(Printed::brief)
                .hasSize(21)
                .isSubsetOf(customers);
        List<JsonNode> updates = printed.of("dbo.Products_1", "update");
        assertThat(updates).hasSize(77);
        for (int index = 0; index < updates.size(); index++) {
            Span price = products.get(index).slice(16, Long.BYTES);
            String[] bytesAt =
                    updates.get(index).at("/after/stored bytes").asText().split(" at ", -1);
            Span after = hex(bytesAt[0]);
            assertThat(price.replacing(Integer.parseInt(bytesAt[1]) - 16, after.length(), after)
                            .i64(0))
                    .isEqualTo(price.i64(0) * 11 / 10);
        }
        assertThat(printed.remarks()).anyMatch(remark -> remark.contains("SELECT INTO"));
    }

    /** The same statements ran on a table that is marked for replication, whose records have whole rows. */
    @Test
    void partialUpdatesFromFnDblogAddUpToTheWholeRows() throws IOException {
        Map<String, LogRecord> records = recorded();
        Span row = records.get("x01_ins_plain").rows().get(0);
        for (String[] pair : new String[][] {
            {"x10_upd_fixed_plain", "x11_upd_fixed_cdc"},
            {"x12_upd_var_plain", "x13_upd_var_cdc"},
            {"x14_upd_two_plain", "x15_upd_two_cdc"}
        }) {
            Edit whole = Edit.of(records.get(pair[1]));
            Edit partial = Edit.of(records.get(pair[0]));

            assertThat(whole.wholeBefore()).contains(row);
            assertThat(partial.wholeBefore()).isEmpty();
            assertThat(partial.revert(whole.applyTo(row, true), true)).isEqualTo(row);
            assertThat(partial.applyTo(row, true)).isEqualTo(whole.applyTo(row, true));
            row = partial.applyTo(row, true);
        }
        assertThat(records.get("x21_del_plain").rows()).containsExactly(row);
    }

    /** Columns as id, length, precision or scale, and a decimal's scale. The server lays fixed ones out in their order. */
    @Test
    void everyTypeFromFnDblogHasItsScriptsValue() throws IOException {
        String types =
                "56 48 52 127 104 104 104 106,9,2 106,19,4 106,28,6 106,38,10 108,5,1 60 122 59 62 40 41,0 41,3 41,7 61 58 42,0 42,3 42,7 43,7 36 175,5 167,20 239,6 231,40 173,4 165,10";
        List<StoredColumn> columns = new ArrayList<>();
        int offset = 4;
        int variables = 0;
        for (String declared : types.split(" ", -1)) {
            int[] numbers = Stream.of((declared + ",0,0").split(",", -1))
                    .mapToInt(Integer::parseInt)
                    .toArray();
            ColumnType type = ColumnType.of(numbers[0], numbers[1], numbers[2], CodePages.ofCollation(0x3400D008));
            int bit = numbers[0] == 104 ? columns.size() - 4 : 0;
            offset -= Math.min(1, bit);
            columns.add(new StoredColumn(
                    "c", type, type.size() == 0 ? --variables : offset, columns.size() + 1, bit, false, true));
            offset += type.size();
        }
        StoredTable table = StoredTable.of(new TableName("dbo", "types"), 1, columns, columns.size() + 1);
        Map<String, LogRecord> records = recorded();
        Function<String, List<String>> values = label ->
                Built.texts(table.layout(), table.read(records.get(label).rows().get(0), pointer -> Optional.empty()));

        assertThat(String.join("|", values.apply("types_row1"))).isEqualTo("""
                1|200|-12345|1234567890123|true|false|true|1234567.89|123456789012345.6789|1234567890123456789012.123456|\
                1234567890123456789012345678.0123456789|-1234.5|922337203685477.5807|-214748.3648|3.5|-2.25|2026-10-15|13:14:15|13:14:15.123|\
                13:14:15.1234567|2026-10-15 13:14:15.123|2026-10-15 13:14:00|2026-10-15 13:14:15|2026-10-15 13:14:15.123|\
                2026-10-15 13:14:15.1234567|2026-10-15 13:14:15.1234567 +02:00|6f9619ff-8b86-d011-b42d-00c04fc964ff|ab   |élan|日本 |Grüße|0xdeadbeef|0x0102""");
        assertThat(values.apply("types_row2"))
                .filteredOn(value -> !value.equals("null"))
                .containsExactly("2");
        assertThat(values.apply("types_row3"))
                .filteredOn(value -> !value.equals("null"))
                .containsExactly("3", "", "");
    }

    @Test
    void aChangedByteInABlockIsAFaultAndNeverAnotherValue() throws IOException {
        List<Path> files = files("musicstore2012.mdf musicstore2012.ldf");
        List<String> whole = Printed.of(files, MEMORY).changes();
        Random random = new Random(1);
        for (int round = 0; round < 12; round++) {
            byte[] log = Files.readAllBytes(files.get(1));
            // Among the blocks of the first two virtual log files, which are full.
            log[8192 + random.nextInt(2) * 0x1f0 * 512 + 8192 + random.nextInt(0x1e0 * 512)] ^=
                    (byte) (1 << random.nextInt(8));

            Printed printed = Printed.of(List.of(files.get(0), Files.write(folder.resolve("damaged"), log)), MEMORY);

            assertThat(printed.code()).isEqualTo("LOG_DAMAGED");
            assertThat(printed.changes())
                    .isEqualTo(whole.subList(0, printed.lines().size()));
        }
    }

    /** By table. */
    private static <T> Map<String, List<T>> storedRows(List<Path> files, BiFunction<StoredTable, Span, T> form) {
        return Corpus.tables(files).stream()
                .collect(Collectors.toMap(
                        table -> table.stored().layout().name().name(),
                        table -> table.rows().stream()
                                .map(row -> form.apply(table.stored(), row))
                                .toList()));
    }

    /** The first record of each label. */
    private static Map<String, LogRecord> recorded() throws IOException {
        Map<String, LogRecord> records = new HashMap<>();
        Files.readAllLines(files("fn_dblog_records.tsv").get(0)).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .forEach(fields -> {
                    byte[] bytes = fields[6].equals("hex")
                            ? HexFormat.of().parseHex(fields[7])
                            : Base64.getDecoder().decode(fields[7]);
                    LogRecord record = LogRecord.parse(new Lsn(1, 1, 1), Span.of(bytes));
                    assertThat("LOP_" + record.operation()).isEqualTo(fields[3]);
                    records.putIfAbsent(fields[1], record);
                });
        return records;
    }

    private static Span hex(String text) {
        return Span.of(HexFormat.of().parseHex(text.substring(2)));
    }

    private static Printed printed(String names) {
        return Printed.of(files(names), MEMORY);
    }
}
