package dev.tailrace.postgres.load;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Holder;
import dev.tailrace.postgres.connection.Connections;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.postgres.wire.BoundTable;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a target as a load reads a source: one idle transaction keeps the state, and each range has a transaction of its own.
 * So the applier's TRUNCATE or ALTER waits for one range at most.
 */
public final class PostgresView implements TargetView {
    private static final String LEDGER =
            "SELECT epoch, load, taken_by, taken_table, position FROM tailrace.pipelines WHERE pipeline = ?";
    private static final String DOING = "reading the ledger";
    private static final long RANGE_BYTES = 4L << 20;
    private static final int MOST_RANGES = 16_384;

    private record Standing(Holder holder, @Nullable String position) {}

    private final Connections connections;
    private final Tenure tenure;
    private final PageReader reader;
    private @Nullable ExportedSnapshot snapshot;

    public PostgresView(Connections connections, Tenure tenure, int maxRowBytes) {
        this.connections = connections;
        this.tenure = tenure;
        reader = new PageReader(connections, maxRowBytes);
    }

    @Override
    public Position begin() {
        end();
        snapshot = ExportedSnapshot.open(connections, (PostgresConnection inside) -> position(inside));
        return snapshot.moment().end();
    }

    @Override
    public Scan scan(TableLayout layout, TableName table) {
        ExportedSnapshot state = requireNonNull(snapshot, "The view has not begun");
        return state.ask("looking up table " + table, inside -> {
            BoundTable bound = BoundTable.read(inside, layout, table);
            long oid = Sql.one(inside, "SELECT ?::text::regclass::oid::int8", row -> row.getLong(1), Sql.quote(table));
            TableLayout here = new TableLayout(table, Long.toString(oid), layout.columns(), layout.key(), List.of());
            Split split = state.divide(here, total -> Math.max(RANGE_BYTES, total / MOST_RANGES));
            return new TableScan(reader, state, here, split.ranges(), bound, Levellers.read(inside, oid, layout));
        });
    }

    @Override
    public void end() {
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
    }

    @Override
    public void takeTurns(Allowance allowance) {
        reader.takeTurns(allowance);
    }

    @Override
    public void close() {
        end();
        reader.close();
    }

    private Position position(PostgresConnection inside) throws SQLException {
        Faults faults = connections.faults();
        for (Standing standing : Sql.list(
                inside, LEDGER, row -> new Standing(Holder.read(row), row.getString(5)), tenure.pipelineId())) {
            standing.holder().admit(tenure, why -> faults.message(DOING, why));
            if (standing.holder().load() == tenure.load() && standing.position() != null) {
                return Position.parse(standing.position());
            }
        }
        throw PipelineFault.LEDGER_LOST.exception(faults.message(DOING, "it does not hold this pipeline's load"));
    }

    /** {@code layout} has the source's columns, under the name and the OID of the target's table. */
    private record TableScan(
            PageReader reader,
            ExportedSnapshot state,
            TableLayout layout,
            List<Split.Range> ranges,
            BoundTable bound,
            Map<Integer, Leveller> levellers)
            implements Scan {
        @Override
        public void read(Split.Range range, Consumer<Row> sink) {
            reader.read(state, layout, PageReader.values(bound), range, SourceNumbers.before(sink, bound));
        }

        @Override
        public void readKeys(Rows keys, Consumer<Row> sink) {
            reader.readKeys(state, layout, PageReader.values(bound), ranges, keys, SourceNumbers.before(sink, bound));
        }

        @Override
        public @Nullable Digester digester() {
            return IntStream.range(0, layout.columns().size()).anyMatch(this::isRetyped)
                    ? null
                    : reader.digester(state, layout, ranges);
        }

        @Override
        public boolean isRetyped(int column) {
            return bound.columns().get(column).reception() != null;
        }

        @Override
        public boolean readsTextAsJson(int column) {
            BoundColumn into = bound.columns().get(column);
            return into.respelling().isPresent() && into.base().equals("jsonb");
        }

        @Override
        public @Nullable Leveller leveller(int column) {
            return levellers.get(column);
        }
    }
}
