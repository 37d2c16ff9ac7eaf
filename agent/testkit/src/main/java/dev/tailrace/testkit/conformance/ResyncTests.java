package dev.tailrace.testkit.conformance;

import static dev.tailrace.testkit.conformance.Values.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import java.util.List;
import java.util.Map;

/** What it takes to add, remove and resync a table while others stream. */
interface ResyncTests extends Suite {
    @ConcurrentTest
    default void anAddedTableIsTakenFromItsWriterAndARemovedOneKeepsItsRows() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        TableName item = rig().targetTable("item");
        Ledger ledger = desk.session().ledger();
        Ledger.Entry kept = new Ledger.Entry(rig().targetTable("kept"), TableProgress.State.LOADING, "kept");
        Ledger.Entry added = new Ledger.Entry(item, TableProgress.State.WAITING, "added");
        Tenure rival = Rig.newTenure();
        desk.load(rival, item);
        rig().target().execute("INSERT INTO item VALUES (1, 'the rival''s', 0)");

        desk.commit(() -> {
            ledger.add(kept);
            ledger.add(added);
            ledger.addRange(kept.table(), 0, 7);
            ledger.addRange(item, 0, 1);
            desk.writer().insert(Rows.of(row(2, "ours", 0)));
        });

        assertThat(Rig.faultOf(() -> desk.target().open(rival).ledger().claim()).code())
                .isEqualTo("TARGET_TABLE_TAKEN");
        TargetSession next = desk.at(1, 2);
        assertThat(next.ledger().claim().orElseThrow().tables()).containsExactlyInAnyOrder(kept, added);

        next.ledger().remove(item);
        next.commit();

        assertThat(Rig.contents(rig().target(), "item")).containsExactly("[2, ours, 0]");
        desk.load(Rig.newTenure(), item);
        assertThat(desk.at(1, 3).ledger().claim())
                .contains(new Ledger.Contents(
                        "a source", Desk.START, List.of(kept), Map.of(kept.table(), Map.of(0, 7L))));
    }

    @ConcurrentTest
    default void aResyncShowsReadersTheOldRowsAndHoldsUpNoOtherTable() {
        String create = "CREATE TABLE login (id INT PRIMARY KEY, handle VARCHAR(20) UNIQUE)";
        rig().source().execute(create);
        rig().target().execute(create, "INSERT INTO login VALUES (1, 'north'), (2, 'south')");
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        Ledger ledger = desk.session().ledger();
        TableName item = rig().targetTable("item");
        TableName login = rig().targetTable("login");
        // They stand on either side of the resynced table in the ledger.
        List<TableName> others = List.of(rig().targetTable("joint"), rig().targetTable("memo"));
        desk.commit(() -> {
            ledger.add(new Ledger.Entry(item, TableProgress.State.IN_STEP, "old"));
            ledger.add(new Ledger.Entry(login, TableProgress.State.LOADING, "old"));
            ledger.addRange(login, 0, 2);
        });

        TargetSession resync = desk.at(1, 1);
        resync.ledger().clearRanges(login);
        resync.ledger().addRange(login, 0, 2);
        resync.ledger().put(new Ledger.Entry(login, TableProgress.State.JOINING, "new"));
        resync.clear(login);
        TableWriter copier = resync.writer(rig().layouts("login").get(0), login);
        copier.load(sink -> sink.accept(row(1, "south")));
        copier.load(sink -> sink.accept(row(3, "north")));

        desk.commit(() -> {
            desk.writer().insert(Rows.of(row(1, "streamed", 0)));
            ledger.put(new Ledger.Entry(item, TableProgress.State.IN_STEP, "new"));
            for (TableName other : others) {
                ledger.add(new Ledger.Entry(other, TableProgress.State.LOADING, "new"));
                ledger.addRange(other, 0, 1);
            }
            ledger.advance(Desk.START, Position.of(200));
        });
        desk.commit(() -> others.forEach(ledger::remove));

        assertThat(Rig.contents(rig().target(), "item")).containsExactly("[1, streamed, 0]");
        assertThat(Rig.contents(rig().target(), "login")).containsExactlyInAnyOrder("[1, north]", "[2, south]");
        resync.commit();
        assertThat(Rig.contents(rig().target(), "login")).containsExactlyInAnyOrder("[1, south]", "[3, north]");
        Ledger.Contents contents = desk.at(1, 2).ledger().claim().orElseThrow();
        assertThat(contents.position()).isEqualTo(Position.of(200));
        assertThat(contents.tables()).extracting(Ledger.Entry::detail).containsExactly("new", "new");
    }

    @ConcurrentTest
    default void aResyncOfAnEarlierEpochLeavesTheRowsAsTheyWere() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        desk.commit(() -> desk.writer().insert(Rows.of(row(1, "kept", 0))));
        desk.at(1, 2).ledger().claim();

        try (TargetSession zombie = desk.at(1, 1)) {
            Fault fault = Rig.faultOf(() -> {
                zombie.clear(rig().targetTable("item"));
                zombie.commit();
            });
            assertThat(fault.code()).isEqualTo("FENCED");
        }
        assertThat(Rig.contents(rig().target(), "item")).containsExactly("[1, kept, 0]");
    }

    @ConcurrentTest
    default void aReferrerHasAForeignKeyOntoTheTableAndRows() {
        String child =
                "CREATE TABLE %s (a INT, b INT, FOREIGN KEY (a) REFERENCES item (id), FOREIGN KEY (b) REFERENCES item (id))";
        rig().target()
                .execute(
                        Rig.ITEM,
                        child.formatted("filled"),
                        child.formatted("bare"),
                        "INSERT INTO item VALUES (1, 'bolt', 0)",
                        "INSERT INTO filled VALUES (1, 1)");
        TargetCatalog catalog = rig().asTarget(rig().target()).catalog();

        assertThat(catalog.referrers(rig().targetTable("item"))).containsExactly(rig().targetTable("filled"));
        assertThat(catalog.referrers(rig().targetTable("filled"))).isEmpty();
    }
}
