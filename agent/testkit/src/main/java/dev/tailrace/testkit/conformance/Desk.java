package dev.tailrace.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;

/** A session that has claimed a new ledger, and a writer of one table. */
record Desk(Target target, Tenure tenure, TargetSession session, TableWriter writer) {
    static final Position START = Position.of(100);

    /** Creates the table on both sides: the source gives its layout. */
    static Desk open(Rig rig, String table, String create) {
        rig.source().execute(create);
        rig.target().execute(create);
        return open(rig, table);
    }

    static Desk open(Rig rig, String table) {
        Target target = rig.asTarget(rig.target());
        Tenure tenure = Rig.newTenure();
        TargetSession session = target.open(tenure);
        assertThat(session.ledger().claim()).isEmpty();
        session.ledger().begin(new Ledger.Contents("a source", START, List.of(), Map.of()));
        session.commit();
        return new Desk(
                target, tenure, session, session.writer(rig.layouts(table).get(0), rig.targetTable(table)));
    }

    /** What the ledger holds as a load of one table begins. */
    static Ledger.Contents loadOf(TableName table) {
        return new Ledger.Contents(
                "a source", START, List.of(new Ledger.Entry(table, TableProgress.State.WAITING, "new")), Map.of());
    }

    /** Begins a load of one table, on a session of its own. */
    void load(Tenure loader, TableName table) {
        try (TargetSession loading = target.open(loader)) {
            assertThat(loading.ledger().claim()).isEmpty();
            loading.ledger().begin(loadOf(table));
            loading.commit();
        }
    }

    /** Leaves the session in a transaction that has locked its row in the ledger, and a table with all its rows. */
    void freezeWithLocks(TableName table) {
        session.ledger().advance(START, Position.of(200));
        session.empty(List.of(table));
        writer.insert(Rows.of(Values.row(2, "frozen", 0)));
        // A session may send its writes late. Emptying takes an answer from the server first, and so sends them.
        session.empty(List.of(table));
    }

    void commit(Runnable writes) {
        writes.run();
        session.commit();
    }

    /** The fault of these writes, whichever call brings it. The transaction is rolled back. */
    Fault refusal(Runnable writes) {
        Fault fault = Rig.faultOf(() -> commit(writes));
        session.rollback();
        return fault;
    }

    /** A session of the same pipeline, which has not claimed the ledger yet. */
    TargetSession at(long load, long epoch) {
        return target.open(new Tenure(tenure.pipelineId(), load, epoch));
    }
}
