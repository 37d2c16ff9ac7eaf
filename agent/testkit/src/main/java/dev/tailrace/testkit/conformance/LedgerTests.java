package dev.tailrace.testkit.conformance;

import static dev.tailrace.testkit.conformance.Values.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.testkit.machine.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** {@link Ledger}, and the transactions of a {@link TargetSession}. */
interface LedgerTests extends Suite {
    @ConcurrentTest
    default void theLedgerGivesBackWhatWasCommittedForThisLoadAlone() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        Ledger ledger = desk.session().ledger();
        TableName item = rig().targetTable("item");
        TableName odd = rig().targetTable("it's \"odd\".");
        Ledger.Entry loading = new Ledger.Entry(item, TableProgress.State.LOADING, "{\"größe\": '\\'}");
        Ledger.Entry joining = new Ledger.Entry(odd, TableProgress.State.JOINING, "copied");

        desk.commit(() -> ledger.begin(new Ledger.Contents(
                "the source",
                Desk.START,
                List.of(
                        new Ledger.Entry(item, TableProgress.State.WAITING, "new"),
                        new Ledger.Entry(odd, TableProgress.State.LOADING, "new")),
                Map.of())));
        desk.commit(() -> {
            ledger.put(loading);
            ledger.put(joining);
            ledger.addRange(item, 0, 10);
            ledger.addRange(item, 3, 5_000_000_000L);
            ledger.addRange(odd, 0, 1);
            ledger.clearRanges(odd);
            ledger.advance(Desk.START, Position.of(-1));
        });
        desk.refusal(() -> ledger.addRange(item, 3, 1));
        desk.refusal(() -> ledger.advance(Desk.START, Position.of(200)));

        Ledger.Contents contents = desk.at(1, 2).ledger().claim().orElseThrow();
        assertThat(contents.source()).isEqualTo("the source");
        assertThat(contents.position()).isEqualTo(Position.of(-1));
        assertThat(contents.tables()).containsExactlyInAnyOrder(loading, joining);
        assertThat(contents.ranges()).isEqualTo(Map.of(item, Map.of(0, 10L, 3, 5_000_000_000L)));
        assertThat(desk.target()
                        .catalog()
                        .review(desk.tenure().pipelineId(), List.of())
                        .epoch())
                .isEqualTo(2);
        assertThat(desk.at(3, 3).ledger().claim()).isEmpty();
    }

    @ConcurrentTest
    default void rowsAndPositionCommitTogetherOrNotAtAll() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        Ledger ledger = desk.session().ledger();
        desk.commit(() -> desk.writer().insert(Rows.of(row(1, "kept", 0))));

        desk.session().empty(List.of(rig().targetTable("item")));
        desk.writer().insert(Rows.of(row(2, "undone", 0)));
        ledger.advance(Desk.START, Position.of(200));
        desk.session().rollback();
        desk.commit(() -> {
            desk.writer().insert(Rows.of(row(3, "kept", 0)));
            ledger.advance(Desk.START, Position.of(300));
        });
        desk.writer().insert(Rows.of(row(4, "abandoned", 0)));
        ledger.advance(Position.of(300), Position.of(400));
        desk.session().close();

        assertThat(desk.at(1, 1).ledger().claim().orElseThrow().position()).isEqualTo(Position.of(300));
        assertThat(Rig.contents(rig().target(), "item")).containsExactlyInAnyOrder("[1, kept, 0]", "[3, kept, 0]");
    }

    @ConcurrentTest
    default void aHolderThatFrozeInsideATransactionDoesNotHoldUpTheNextEpoch() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        desk.commit(() -> desk.writer().insert(Rows.of(row(1, "kept", 0))));
        desk.freezeWithLocks(rig().targetTable("item"));

        TargetSession next = desk.at(1, 2);
        assertThat(next.ledger().claim().orElseThrow().position()).isEqualTo(Desk.START);
        next.writer(rig().layouts("item").get(0), rig().targetTable("item")).update(Rows.of(row(1, "next", 0)));
        next.ledger().advance(Desk.START, Position.of(300));
        next.commit();

        Rig.faultOf(desk.session()::commit);
        assertThat(Rig.contents(rig().target(), "item")).containsExactly("[1, next, 0]");
    }

    @ConcurrentTest
    default void aLoadTakesItsTablesFromAPipelineThatFrozeAndShutsThatOutUntilItsReload() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        TableName item = rig().targetTable("item");
        TableLayout layout = rig().layouts("item").get(0);
        desk.commit(() -> desk.session().ledger().begin(Desk.loadOf(item)));
        Tenure bystander = Rig.newTenure();
        desk.load(bystander, rig().targetTable("other"));
        desk.freezeWithLocks(item);

        Tenure taker = Rig.newTenure();
        TargetSession taking = desk.target().open(taker);
        assertThat(taking.ledger().claim()).isEmpty();
        taking.empty(List.of(item));
        taking.ledger().begin(Desk.loadOf(item));
        taking.commit();

        Rig.faultOf(desk.session()::commit);
        Fault refusal = Rig.faultOf(() -> desk.at(1, 2).ledger().claim());
        assertThat(refusal.code()).isEqualTo("TARGET_TABLE_TAKEN");
        assertThat(refusal.message()).contains(item.toString(), taker.pipelineId());
        for (Consumer<TargetSession> write : List.<Consumer<TargetSession>>of(
                session -> session.writer(layout, item).load(sink -> sink.accept(row(3, "late", 0))),
                session -> session.ledger().advance(Desk.START, Position.of(200)))) {
            try (TargetSession zombie = desk.at(1, 1)) {
                Fault fault = Rig.faultOf(() -> {
                    write.accept(zombie);
                    zombie.commit();
                });
                assertThat(fault.code()).isEqualTo("TARGET_TABLE_TAKEN");
            }
        }
        assertThat(Rig.contents(rig().target(), "item")).isEmpty();
        assertThat(desk.target().open(bystander).ledger().claim()).isPresent();

        desk.load(new Tenure(desk.tenure().pipelineId(), 3, 3), item);
        assertThat(desk.at(3, 4).ledger().claim()).isPresent();
        assertThat(Rig.faultOf(() -> desk.target().open(taker).ledger().claim()).code())
                .isEqualTo("TARGET_TABLE_TAKEN");
    }

    @ConcurrentTest
    default void rowsThatTheLastWriterCommittedJustBeforeATakeOverAreRemovedWithIt() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        TableName item = rig().targetTable("item");
        desk.commit(() -> desk.session().ledger().begin(Desk.loadOf(item)));
        desk.commit(() -> desk.writer().insert(Rows.of(row(1, "unseen", 0))));

        try (TargetSession abandoned = desk.target().open(Rig.newTenure())) {
            abandoned.ledger().claim();
            abandoned.ledger().begin(Desk.loadOf(item));
            abandoned.rollback();
        }
        assertThat(desk.at(1, 2).ledger().claim()).isPresent();
        assertThat(Rig.contents(rig().target(), "item")).hasSize(1);

        desk.load(Rig.newTenure(), item);
        assertThat(Rig.contents(rig().target(), "item")).isEmpty();
    }

    @ConcurrentTest
    default void ofTwoLoadsThatBeginAtOnceOnlyTheLaterKeepsTheTable() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        TableName item = rig().targetTable("item");
        Tenure later = Rig.newTenure();
        desk.session().ledger().begin(Desk.loadOf(item));
        CompletableFuture<Void> second =
                CompletableFuture.runAsync(() -> desk.load(later, item), work -> new Thread(work).start());
        // Time for a second that does not wait its turn to overtake the first.
        Waiting.sleep(Duration.ofMillis(300));
        try {
            desk.session().commit();
        } catch (FaultException e) {
            // The second may end this session before it has heard of its commit.
            assertThat(e.fault().recovery()).isEqualTo(Recovery.TRANSIENT);
        }
        second.join();

        assertThat(Rig.faultOf(() -> desk.at(1, 2).ledger().claim()).code()).isEqualTo("TARGET_TABLE_TAKEN");
        assertThat(desk.target().open(later).ledger().claim()).isPresent();
    }

    @ConcurrentTest
    default void aLaterEpochShutsOutEveryWriteOfAnEarlierOne() {
        Desk desk = Desk.open(rig(), "item", Rig.ITEM);
        desk.commit(() -> desk.writer().insert(Rows.of(row(1, "kept", 0))));
        desk.writer().insert(Rows.of(row(2, "under way", 0)));

        assertThat(desk.at(1, 2).ledger().claim()).isPresent();

        Rig.faultOf(desk.session()::commit);
        desk.session().close();
        assertThat(Rig.faultOf(() -> desk.at(1, 1).ledger().claim()).code()).isEqualTo("FENCED");
        TableName item = rig().targetTable("item");
        TableLayout layout = rig().layouts("item").get(0);
        for (Consumer<TargetSession> write : List.<Consumer<TargetSession>>of(
                session -> session.empty(List.of(item)),
                session -> session.writer(layout, item).load(sink -> sink.accept(row(3, "late", 0))),
                session -> session.ledger().advance(Desk.START, Position.of(200)))) {
            try (TargetSession earlier = desk.at(1, 1)) {
                Fault fault = Rig.faultOf(() -> {
                    write.accept(earlier);
                    earlier.commit();
                });
                assertThat(fault.code()).isEqualTo("FENCED");
            }
        }
        assertThat(Rig.contents(rig().target(), "item")).containsExactly("[1, kept, 0]");
    }
}
