package dev.tailrace.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.standin.source.SourceViews;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestAgent;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** The streams of the log modes, on files that real servers wrote. */
@Tag("corpus")
class RecordedStreamTest {
    private static final List<String> STORE = List.of("Albums", "Genres", "Artists", "OrderDetails", "Orders", "Carts");
    private static final String STEPS = "steps2016_log1.trn steps2016_log2.trn steps2016_log3.trn";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"RECONSTRUCTION, false", "RECONSTRUCTION, true", "POLLING, true"})
    void theMusicStoresLogBuildsTheRowsOfItsDataFileInPostgres(CaptureMode mode, boolean blockByBlock)
            throws IOException {
        PostgresDatabase copy = PostgresServer.shared().newDatabase();
        try (RecordedSource store =
                        new RecordedSource(folder, "musicstore2012.mdf", "musicstore2012.ldf", "musicstore2012.ldf");
                TestBroker broker = TestBroker.serving(folder);
                TcpProxy way = TcpProxy.to(copy.host(), copy.port());
                TestAgent agent = new TestAgent()) {
            store.revealUpTo(store.firstChange());
            TestPipeline pipeline = agent.pipeline(store.database.database(), copy.at(Machine.LOOPBACK, way.port()))
                    .tables(STORE.stream().map("dbo."::concat).toArray(String[]::new))
                    .sourceMode(mode.key());
            if (mode.readsFiles()) {
                pipeline.broker(broker.link());
            }
            pipeline.run();
            assertThat(copy.number("SELECT count(*) FROM dbo.\"Albums\"")).isZero();

            List<Lsn> blocks = blockByBlock ? store.hidden() : List.of();
            for (int index = 0; index < blocks.size(); index++) {
                store.revealUpTo(blocks.get(index));
                Waiting.sleep(Duration.ofMillis(10));
                if (index % 25 == 3) {
                    agent.crash(way);
                } else if (index % 25 == 15) {
                    pipeline.awaitCaughtUp();
                }
            }
            store.revealAll();
            pipeline.awaitCaughtUp();

            Map<String, Corpus.Table> stored = store.tables.stream()
                    .collect(Collectors.toMap(
                            table -> table.stored().layout().name().name(), table -> table));
            assertThat(STORE.stream().map(name -> assertEqual(stored.get(name), copy)))
                    .containsExactly(230, 15, 305, 3, 2, 15);
        } finally {
            copy.drop();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RECONSTRUCTION", "POLLING"})
    void anUpdateOfARowThatIsOlderThanTheLogIsRebuiltFromItsPage(CaptureMode mode) throws IOException {
        try (RecordedSource shop =
                new RecordedSource(folder, "products2019.mdf", "products2019.ldf", "products2019.ldf")) {
            shop.revealUpTo(shop.firstChange());
            try (Tap tap = new Tap(shop.database.database(), folder, mode, "Products")) {
                shop.revealAll();

                assertThat(tap.read())
                        .containsExactly(
                                "update Products [1, Chai, 0x00000000000007d3] [1, Chai2, 0x0000000000001771]");
            }
        }
    }

    @Test
    void aChainOfBackupsIsFollowedThroughATruncateAndAGapInItIsNamed() throws IOException {
        try (RecordedSource steps = new RecordedSource(folder, "steps2016_full.bak", null, STEPS)) {
            List<DatabaseFiles.LogBackup> backups = new CopyOnWriteArrayList<>();
            List<Lsn> bounds = Stream.of("27:1da:1", "27:21d:1", "27:23b:1", "27:24c:1")
                    .map(Lsn::parse)
                    .toList();
            for (Path file : Corpus.files(STEPS)) {
                Path served = Files.copy(file, folder.resolve(file.getFileName()));
                backups.add(new DatabaseFiles.LogBackup(
                        bounds.get(backups.size()),
                        bounds.get(backups.size() + 1),
                        1,
                        served.toString(),
                        1,
                        false,
                        true));
            }
            SourceViews.addBackups(steps.database, backups);
            steps.revealUpTo(Lsn.parse("27:208:1"));
            try (Tap tap = new Tap(steps.database.database(), folder, CaptureMode.RECONSTRUCTION, "steps")) {
                Position start = tap.position;
                steps.revealUpTo(bounds.get(3));

                List<String> all = tap.read();
                assertThat(all.stream()
                                .filter(change -> change.startsWith("insert"))
                                .map(change -> change.split("[\\[,]", -1)[1]))
                        .endsWith(
                                "0",
                                IntStream.range(1, 30)
                                        .mapToObj(Integer::toString)
                                        .toArray(String[]::new));
                assertThat(all).last().asString().contains("2019-05-02 21:15:26.243");

                backups.remove(1);
                tap.position = start;
                assertThat(Tap.faultOf(tap::read).toString())
                        .contains("LOG_GAP", "00000027:0000021d:0001", "00000027:0000023b:0001");
                assertThat(tap.transactions).last().asString().startsWith("insert steps [9, ");
            }
        }
    }

    @Test
    void everyPageWithAChecksumPassesIt() throws IOException {
        Span file =
                Span.of(Files.readAllBytes(Corpus.files("musicstore2012.mdf").get(0)));
        List<PageImage> pages = IntStream.range(0, file.length() / PageImage.BYTES)
                .mapToObj(number -> new PageImage(file.slice(number * PageImage.BYTES, PageImage.BYTES)))
                .filter(PageImage::hasChecksum)
                .toList();

        assertThat(pages).hasSizeGreaterThan(200).allMatch(PageImage::passesChecksum);
        assertThat(new PageImage(pages.get(9).bytes().replacing(5000, 1, Span.of(new byte[] {0x5A}))).passesChecksum())
                .isFalse();
    }

    /** Returns how many rows the table has. PostgreSQL's binary rows are in the encodings of the logical types. */
    private static int assertEqual(Corpus.Table table, PostgresDatabase copy) {
        TableLayout layout = table.stored().layout();
        List<List<String>> expected = table.rows().stream()
                .map(row -> Built.texts(layout, table.stored().read(row, pointer -> Optional.empty())))
                .toList();
        List<List<String>> found = new ArrayList<>();
        try (Connection connection = copy.connect()) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY dbo.\"" + layout.name().name() + "\" TO STDOUT (FORMAT binary)", out);
            byte[] bytes = out.toByteArray();
            for (int at = 19; at < bytes.length - 2; ) {
                Row row = new Row().wrap(bytes, at, bytes.length - at);
                found.add(Built.texts(layout, row));
                at = row.valueOffset(row.columns() - 1) + Math.max(0, row.valueLength(row.columns() - 1));
            }
        } catch (SQLException | IOException e) {
            throw new AssertionError(e);
        }
        assertThat(found).as(layout.name().name()).containsExactlyInAnyOrderElementsOf(expected);
        return found.size();
    }
}
