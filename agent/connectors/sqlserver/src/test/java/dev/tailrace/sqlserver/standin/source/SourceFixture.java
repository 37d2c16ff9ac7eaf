package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.SqlServerFixture;
import dev.tailrace.testkit.conformance.EngineFixture;
import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.sql.Database;
import dev.tailrace.testkit.sql.LiveServer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** SQL Server in one capture mode, for the source's conformance suite. */
public final class SourceFixture implements EngineFixture {
    private static final Path FOLDER = Machine.temporaryFolder("tailrace-sqlserver-");

    private final CaptureMode mode;
    private final SqlServerFixture dialect;
    private final Path folder;

    private SourceFixture(CaptureMode mode, String title, Supplier<SqlServerDatabase> databases, Path folder) {
        this.mode = mode;
        this.folder = folder;
        dialect = new SqlServerFixture(title + ", " + mode, databases);
    }

    static {
        Cleanup.of(() -> Machine.delete(FOLDER));
    }

    /**
     * Each mode on a stand-in, and on the live server if one is named. The modes that read files need that to run on this machine, and
     * {@code TAILRACE_LIVE_SQLSERVER_FILES} to name the folder of its data and log files.
     */
    public static Stream<SourceFixture> all() {
        Optional<Path> files =
                LiveServer.named("TAILRACE_LIVE_SQLSERVER_FILES").map(Path::of).findFirst();
        return Stream.of(CaptureMode.values())
                .flatMap(mode -> Stream.concat(
                        Stream.of(new SourceFixture(
                                mode, "stand-in", () -> new StandInSource(FOLDER, mode.decodesLog()).sql(), FOLDER)),
                        SqlServerFixture.live()
                                .filter(any -> files.isPresent() || !mode.readsFiles())
                                .map(live -> new SourceFixture(
                                        mode, "live", () -> withChain(live.get()), files.orElse(FOLDER)))));
    }

    public static Path folder() {
        return FOLDER;
    }

    @Override
    public Database newDatabase() {
        return dialect.newDatabase();
    }

    @Override
    public TableName table(Database database, String name) {
        return dialect.table(database, name);
    }

    @Override
    public String series(int count) {
        return dialect.series(count);
    }

    @Override
    public String longText() {
        return dialect.longText();
    }

    @Override
    public void logWholeRows(Database database, String table) {
        dialect.logWholeRows(database, table);
    }

    @Override
    public Optional<String> sourceMode() {
        return Optional.of(mode.key());
    }

    @Override
    public Optional<Path> logFolder() {
        return Optional.of(folder).filter(any -> mode.readsFiles());
    }

    @Override
    public Set<Quirk> quirks() {
        return switch (mode) {
            case CDC -> Set.of(Quirk.MOVES_KEYS_BY_DELETE, Quirk.REFUSES_TRUNCATE, Quirk.CAPTURES_COLUMNS_LATE);
            case DIRECTLOG -> Set.of(Quirk.MOVES_KEYS_BY_DELETE, Quirk.REFUSES_TRUNCATE);
            case RECONSTRUCTION, POLLING -> Set.of(Quirk.MOVES_KEYS_BY_DELETE);
        };
    }

    @Override
    public String toString() {
        return dialect.toString();
    }

    private static SqlServerDatabase withChain(SqlServerDatabase database) {
        database.execute(
                "ALTER DATABASE CURRENT SET RECOVERY FULL", "BACKUP DATABASE " + database.name() + " TO DISK = 'NUL'");
        return database.with("marking", "automatic");
    }
}
