package dev.tailrace.sqlserver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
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
import dev.tailrace.sqlserver.database.CaptureMode;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.testkit.brokers.TestBroker;
import dev.tailrace.testkit.machine.Waiting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;

/** A source whose log is held from its opening on, read straight into words. */
final class Tap implements ChangeSink, AutoCloseable {
    private static final int MAX_ROW_BYTES = 1 << 20;

    final Source source;
    final Tenure tenure =
            new Tenure(HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()), 1, 1);
    final LogHold hold;
    final List<TableLayout> tables;

    /** Each transaction, as in {@code insert item [1, bolt]; delete item [2]}. */
    final List<String> transactions = new ArrayList<>();

    Position position;
    String baseline;
    byte[] evidence;

    private final TestBroker broker;
    private final Map<Integer, TableLayout> layouts = new HashMap<>();
    private List<String> open;

    Tap(SqlServerDatabase database, Path folder, CaptureMode mode, String... names) {
        this(
                database,
                folder,
                mode,
                "edge",
                Stream.of(names).map(name -> new TableName("dbo", name)).toList());
    }

    Tap(SqlServerDatabase database, Path folder, CaptureMode mode, String agent, List<TableName> names) {
        broker = mode.readsFiles() ? TestBroker.serving(folder) : null;
        source = new SqlServerConnector()
                .source(
                        database.endpoint("shop"),
                        new SourceSettings(
                                mode.key(),
                                broker == null ? null : TestBroker.dial(broker.link()),
                                null,
                                agent,
                                folder));
        hold = source.hold(tenure);
        try {
            tables = source.catalog().describe(names).stream()
                    .map(TableDefinition::layout)
                    .toList();
            LogHold.Taken taken = hold.take(names);
            position = taken.start();
            baseline = taken.baseline();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    static Fault faultOf(ThrowableAssert.ThrowingCallable action) {
        return catchThrowableOfType(FaultException.class, action).fault();
    }

    /** What has been committed since the last reading, by a new stream. */
    List<String> read() {
        return readTo(source.endOfLog());
    }

    List<String> readTo(Position end) {
        transactions.clear();
        try (ChangeStream stream = source.stream(tenure, position, tables, MAX_ROW_BYTES)) {
            follow(stream, end);
        }
        return List.copyOf(transactions);
    }

    ChangeStream stream() {
        return source.stream(tenure, position, tables, MAX_ROW_BYTES);
    }

    void follow(ChangeStream stream, Position end) {
        long deadline = System.nanoTime() + Waiting.PATIENCE.toNanos();
        try {
            while (position.isBefore(end)) {
                assertThat(deadline - System.nanoTime())
                        .as("the wait for the end of the log")
                        .isPositive();
                stream.poll(this);
            }
        } catch (FaultException e) {
            evidence = stream.lastRecord();
            throw e;
        }
    }

    /** Has the source hear that the targets have all that was read. */
    void confirm() {
        try (ChangeStream stream = stream()) {
            stream.confirm(position);
            stream.poll(this);
        }
    }

    LogHold.Inspection inspect() {
        LogHold.Inspection found = hold.inspect(tables, baseline);
        baseline = found.baseline();
        return found;
    }

    @Override
    public void begin(long transactionId, long commitMicros) {
        open = new ArrayList<>();
    }

    @Override
    public void origin(String name) {}

    @Override
    public void layout(int table, TableLayout layout) {
        layouts.put(table, layout);
    }

    @Override
    public void insert(int table, Row row) {
        note("insert", table, row);
    }

    @Override
    public void update(int table, Row before, Row after) {
        note("update", table, before, after);
    }

    @Override
    public void delete(int table, Row before) {
        note("delete", table, before);
    }

    @Override
    public void truncate(List<Integer> emptied) {
        emptied.forEach(table -> note("truncate", table));
    }

    @Override
    public void alter(int table, String account) {
        note(account, table);
    }

    @Override
    public void commit(Position reached) {
        assertThat(reached).isGreaterThanOrEqualTo(position);
        position = reached;
        if (open != null) {
            transactions.add(String.join("; ", open));
        }
        open = null;
    }

    @Override
    public void close() {
        source.close();
        if (broker != null) {
            broker.close();
        }
    }

    private void note(String what, int table, Row... rows) {
        TableLayout layout = layouts.get(table);
        open.add(Stream.of(rows)
                .map(row -> " "
                        + Built.texts(layout, row).stream()
                                .map(text -> text.length() > 100 ? text.length() + " of " + text.charAt(0) : text)
                                .toList())
                .collect(joining("", what + " " + layout.name().name(), "")));
    }
}
