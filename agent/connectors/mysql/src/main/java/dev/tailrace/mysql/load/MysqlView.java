package dev.tailrace.mysql.load;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Holder;
import dev.tailrace.mysql.apply.Bindings;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.charsets.ServerCodeTables;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.Faults;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a target in one read-only transaction, which gives way to DDL as a source's snapshot does. */
public final class MysqlView implements TargetView {
    private static final String LEDGER =
            "SELECT epoch, `load`, taken_by, taken_table, position FROM tailrace_pipelines WHERE pipeline = ?";
    private static final String DOING = "reading the ledger";

    private record Standing(Holder holder, @Nullable String position) {}

    private record State(Views session, RightOfWay rightOfWay) {}

    private final Connections connections;
    private final Tenure tenure;
    private final Charsets charsets;
    private RowLimit limit;
    private @Nullable Bindings bindings;
    private @Nullable State state;

    public MysqlView(Connections connections, Tenure tenure, int maxRowBytes) {
        this.connections = connections;
        this.tenure = tenure;
        charsets = new Charsets(new ServerCodeTables(connections));
        limit = new RowLimit(maxRowBytes, Allowance.UNSHARED);
    }

    @Override
    public Position begin() {
        end();
        ReadView view = new ReadView(connections, charsets);
        Views session = new Views(List.of(view));
        state = new State(session, new RightOfWay(connections, List.of(session)));
        state.rightOfWay().start();
        view.begin();
        return view.ask(DOING, this::position);
    }

    @Override
    public Scan scan(TableLayout layout, TableName table) {
        Views session = requireNonNull(state, "The view has not begun").session();
        if (bindings == null) {
            bindings = new Bindings(connections);
        }
        return new TargetScan(layout, table, bindings, session, charsets, limit);
    }

    @Override
    public void end() {
        if (state != null) {
            state.rightOfWay().close();
            state.session().close();
            state = null;
        }
    }

    @Override
    public void takeTurns(Allowance allowance) {
        limit = new RowLimit(limit.bytes(), allowance);
    }

    @Override
    public void close() {
        end();
        if (bindings != null) {
            bindings.close();
        }
    }

    private Position position(MysqlConnection inside) throws SQLException {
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
}
