package dev.tailrace.sqlserver.apply;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Holder;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Allowance;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.TargetView;
import dev.tailrace.sqlserver.connection.Connections;
import dev.tailrace.sqlserver.connection.Faults;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.prepare.TargetTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a target in one transaction under snapshot isolation. Its session has no column keys, so ciphertext comes as it is stored. */
public final class SqlServerView implements TargetView {
    private static final String STANDING =
            "SELECT epoch, [load], taken_by, taken_table, position FROM tailrace.pipelines WHERE pipeline = ?";
    private static final String DOING = "reading the ledger";
    private static final int SNAPSHOTS_OFF = 3952;

    private final Connections connections;
    private final Tenure tenure;
    private final int maxRowBytes;
    private Allowance allowance = Allowance.UNSHARED;
    private @Nullable Session session;

    public SqlServerView(Connections connections, Tenure tenure, int maxRowBytes) {
        this.connections = connections;
        this.tenure = tenure;
        this.maxRowBytes = maxRowBytes;
    }

    @Override
    public Position begin() {
        end();
        session = connections.open();
        Faults faults = connections.faults();
        List<Position> positions = new ArrayList<>();
        try {
            Sql.execute(session, "SET TRANSACTION ISOLATION LEVEL SNAPSHOT; BEGIN TRANSACTION");
            Sql.each(session, STANDING, List.of(tenure.pipelineId()), row -> {
                Holder holder = Holder.read(row);
                holder.admit(tenure, why -> faults.message(DOING, why));
                if (holder.load() == tenure.load()) {
                    positions.add(Position.parse(row.getString(5)));
                }
            });
        } catch (SQLException e) {
            throw e.getErrorCode() == SNAPSHOTS_OFF
                    ? ConnectionFault.ROW_VERSIONS_OFF.exception(
                            faults.message(DOING, "ALLOW_SNAPSHOT_ISOLATION is off"))
                    : faults.of(e, DOING);
        }
        return positions.stream()
                .findFirst()
                .orElseThrow(() -> PipelineFault.LEDGER_LOST.exception(
                        faults.message(DOING, "this pipeline's load is not in it")));
    }

    @Override
    public Scan scan(TableLayout layout, TableName table) {
        Session inside = requireNonNull(session, "The view has not begun");
        try {
            TargetTable target = TargetTable.read(inside, table)
                    .orElseThrow(
                            () -> PipelineFault.TABLE_NOT_PREPARED.exception("The target has no table " + table + "."));
            return new TableScan(new BoundTable(layout, target), inside, connections.faults(), maxRowBytes, allowance);
        } catch (SQLException e) {
            throw connections.faults().of(e, "looking up table " + table);
        }
    }

    @Override
    public void end() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    @Override
    public void takeTurns(Allowance shared) {
        allowance = shared;
    }

    @Override
    public void close() {
        end();
    }
}
