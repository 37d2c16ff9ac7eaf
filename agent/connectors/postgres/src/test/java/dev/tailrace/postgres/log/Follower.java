package dev.tailrace.postgres.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.postgres.PostgresConnector;
import dev.tailrace.postgres.hold.HoldName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.LogHold;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Uses a source as the engine does, on a table {@code t}, and can be pointed at another server. */
final class Follower implements AutoCloseable {
    static final String TABLE = "CREATE TABLE t (id serial PRIMARY KEY, v text)";
    static final String WRITE = "INSERT INTO t DEFAULT VALUES";

    final Tenure tenure = new Tenure(HexFormat.of().toHexDigits(new Random().nextLong()), 4, 5);
    final String slot = HoldName.of(tenure);
    final String identity;
    final List<String> marks = new ArrayList<>();

    PostgresDatabase database;
    Source source;
    Position position;

    private final List<TableLayout> tables;
    private String baseline;

    Follower(PostgresDatabase database) {
        this.database = database;
        database.execute(TABLE);
        source = connect();
        identity = source.catalog().identity();
        tables = source.catalog().describe(database.tables()).stream()
                .map(TableDefinition::layout)
                .toList();
        // An earlier epoch began the load, and may still read until this one has inspected the hold.
        LogHold.Taken taken = source.hold(new Tenure(tenure.pipelineId(), tenure.load(), tenure.epoch() - 1))
                .take(database.tables());
        position = taken.start();
        baseline = taken.baseline();
    }

    static Fault faultOf(ThrowingCallable work) {
        FaultException thrown = catchThrowableOfType(FaultException.class, work);
        assertThat(thrown).as("a fault").isNotNull();
        return thrown.fault();
    }

    /** Begins again, as after a transient fault. */
    Follower at(PostgresDatabase other) {
        source.close();
        database = other;
        source = connect();
        return this;
    }

    Follower at(PostgresServer server) {
        return at(database.at(database.host(), server.port()));
    }

    LogHold hold() {
        return source.hold(tenure);
    }

    ChangeStream stream(long epoch) {
        return source.stream(new Tenure(tenure.pipelineId(), tenure.load(), epoch), position, tables, 1 << 20);
    }

    /** It follows the position, and notes the marks. */
    ChangeSink sink() {
        return new Counting();
    }

    /** Reads to the end of the log, confirming only where it began, and says how many rows came. */
    int read() {
        Position end = source.endOfLog();
        Position from = position;
        Counting sink = new Counting();
        try (ChangeStream stream = stream(tenure.epoch())) {
            Waiting.until("the end of the log", () -> {
                stream.askPosition();
                stream.poll(sink);
                return !position.isBefore(end) && from.isBefore(position);
            });
        }
        awaitIdleSlot();
        return sink.rows;
    }

    /** What the watch of a paused pipeline finds within a few rounds. */
    List<Fault> watch() {
        LogHold hold = hold();
        List<Fault> faults = List.of();
        for (int round = 0; round < 3; round++) {
            LogHold.Inspection found = hold.inspect(tables, baseline);
            faults = found.faults();
            baseline = found.baseline();
            hold.retention(position);
        }
        return faults;
    }

    /** That both a watch and a stream stop on this fault. */
    void assertStops(FaultCode code, String words) {
        assertThat(watch()).first().asString().contains(code.name(), words);
        assertThat(faultOf(this::read)).asString().contains(code.name(), words);
    }

    long confirmed() {
        return database.number(
                "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE slot_name = '" + slot + "'");
    }

    void awaitIdleSlot() {
        Waiting.until(
                "the slot to be let go",
                () -> database.number(
                                "SELECT count(*) FROM pg_replication_slots WHERE active AND slot_name = '" + slot + "'")
                        == 0);
    }

    @Override
    public void close() {
        source.close();
    }

    private Source connect() {
        return new PostgresConnector().source(database.endpoint("shop"), SourceSettings.of("pgoutput"));
    }

    private final class Counting implements ChangeSink {
        private int rows;
        private boolean described;

        @Override
        public void begin(long transactionId, long commitMicros) {}

        @Override
        public void origin(String name) {}

        @Override
        public void mark(String text) {
            marks.add(text);
        }

        @Override
        public void layout(int table, TableLayout layout) {
            described = true;
        }

        @Override
        public void insert(int table, Row row) {
            assertThat(described).as("a layout before the first row").isTrue();
            rows++;
        }

        @Override
        public void update(int table, Row before, Row after) {}

        @Override
        public void delete(int table, Row before) {}

        @Override
        public void truncate(List<Integer> truncated) {}

        @Override
        public void alter(int table, String how) {}

        @Override
        public void commit(Position next) {
            assertThat(next).isGreaterThan(position);
            position = Position.parse(next.toString());
        }
    }
}
