package dev.tailrace.relay;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.PipelineWarning;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.frames.FrameWriter;
import dev.tailrace.engine.pipelines.Limits;
import dev.tailrace.relay.link.LinkDown;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.ChangeStream;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.testkit.conformance.ConcurrentTest;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.pipelines.TestPipeline;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Traffic;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What a capture agent does by itself, and whom it serves. */
class OutpostTest {
    private static final long BUDGET_BYTES = 1 << 20;

    @ConcurrentTest
    void twoPipelinesShareOneLinkAndALargeRowCrossesIt() {
        try (TwoAgents agents = new TwoAgents()) {
            List<PostgresDatabase> sources = List.of(Shop.open(agents, 10), Shop.open(agents, 20));
            List<PostgresDatabase> targets = List.of(agents.postgres(), agents.postgres());
            String large =
                    "UPDATE account SET owner = (SELECT string_agg(md5(n::text), '') FROM generate_series(1, 100000) n) WHERE id = ";
            sources.get(0).execute(large + 1);
            TestPipeline one = agents.pipeline(sources.get(0), targets.get(0)).run();
            TestPipeline other = agents.pipeline(sources.get(1), targets.get(1)).run();

            sources.get(1).execute(large + 2);
            other.awaitCaughtUp();
            PostgresComparison.assertEqual(sources.get(0), targets.get(0));
            PostgresComparison.assertEqual(sources.get(1), targets.get(1));

            // One that is deleted loses its hold from the capture side, and the other goes on.
            one.withdraw();
            agents.endDuty(one, false);
            Waiting.until("the slot to go", () -> Shop.slots(sources.get(0), "true") == 0);
            assertThat(agents.folder(one)).doesNotExist();
            sources.get(1).execute("INSERT INTO journal VALUES (1, 1)");
            other.awaitCaughtUp();
            PostgresComparison.assertEqual(sources.get(1), targets.get(1));

            // One that has moved keeps it.
            agents.endDuty(other, true);
            Waiting.until("the files to go", () -> !Files.exists(agents.folder(other)));
            other.awaitFault(RelayFault.RELAY_LINK_DOWN);
            assertThat(Shop.slots(sources.get(1), "true")).isOne();
        }
    }

    @ConcurrentTest
    void capturesOnAndGivesWayWhileTheLinkIsDownAlsoAfterARestart() {
        Limits usual = Limits.configured();
        try (TwoAgents agents =
                new TwoAgents(new Limits(usual.maxRowBytes(), null, BUDGET_BYTES, 2, usual.heapBytes()))) {
            PostgresDatabase source = Shop.open(agents, 10);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run();

            agents.breakLink(pipeline);
            source.execute(Shop.accounts(11, 5000));
            agents.await(pipeline, "capture to go on", progress -> progress.spoolBytes() > 1_000_000);
            agents.restartCapture(() -> source.execute(Shop.accounts(5001, 10_000)));
            String written = source.text("SELECT pg_current_wal_lsn()");
            agents.await(
                    pipeline,
                    "the slot to be let go",
                    progress -> Shop.slots(source, "confirmed_flush_lsn >= '" + written + "'") == 1
                            && progress.log() != null);
            agents.await(
                    pipeline,
                    "the warning",
                    progress ->
                            progress.warnings().stream().anyMatch(warning -> warning.is(PipelineWarning.LOG_RELEASED)));

            RelayProgress alone = agents.progress(pipeline);
            assertThat(alone.spoolBytes()).isGreaterThan(2_000_000);
            assertThat(requireNonNull(alone.log()).released()).isTrue();
            assertThat(alone.released()).isTrue();
            assertThat(target.number("SELECT count(*) FROM account")).isEqualTo(10);
            pipeline.awaitFault(RelayFault.RELAY_LINK_DOWN);

            agents.mendLink();
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
        }
    }

    @ConcurrentTest
    void endsWhatHarmsTheApplicationAndAStoppedHoldWhileTheLinkIsDown() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 10);
            TestPipeline pipeline = agents.pipeline(source, agents.postgres()).run();
            agents.breakLink(pipeline);

            // The application's updates fail while a table is published with no identity.
            source.execute("ALTER TABLE account DROP CONSTRAINT account_pkey");
            Waiting.until(
                    "the table to be withdrawn",
                    () -> source.number("SELECT count(*) FROM pg_publication_tables WHERE tablename = 'account'") == 0);
            source.execute("UPDATE account SET balance = 1");

            agents.changeDuty(
                    pipeline,
                    duty -> new RelayDuty(
                            duty.pipeline(), duty.peer(), Assignment.Goal.STOP, duty.epoch(), duty.load()));
            Waiting.until(
                    "the slot and the files to go",
                    () -> Shop.slots(source, "true") == 0 && !Files.exists(agents.folder(pipeline)));
        }
    }

    @ConcurrentTest
    void eitherAgentMayRestartUnderTrafficAndTheCaptureAgentMayLoseItsFiles() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 100);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run();

            try (Traffic payments = Shop.payments(source, 100)) {
                agents.restartApply(() -> payments.awaitSteps(20));
                pipeline.awaitCaughtUp();
                agents.restartCapture(() -> payments.awaitSteps(20));
                pipeline.awaitCaughtUp();
                agents.restartCapture(() -> Machine.delete(agents.folder(pipeline)));
                payments.awaitSteps(20);
            }

            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
        }
    }

    @ConcurrentTest
    void aPauseOrALostLeaseEndsCaptureAndAStopOrAReloadTheHold() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 10);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run();

            pipeline.pause();
            Waiting.until("capture to end", () -> Shop.slots(source, "NOT active") == 1);
            source.execute("INSERT INTO journal VALUES (1, 1)");
            pipeline.resume().awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);

            agents.captureLease().takeUp("1", new Pairing(5000, List.of()), () -> {});
            Waiting.until("capture to halt", () -> Shop.slots(source, "NOT active") == 1);
            agents.await(
                    pipeline,
                    "it to say why",
                    progress ->
                            progress.linkFault() != null && progress.linkFault().is(StandbyFault.LEASE_ENDED));
            source.execute("INSERT INTO journal VALUES (2, 2)");
            agents.captureLease().takeUp("2", null, () -> {});
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);

            pipeline.reload().awaitCaughtUp();
            source.execute("INSERT INTO journal VALUES (3, 3)");
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
            assertThat(Shop.slots(source, "true")).isOne();

            pipeline.stop();
            assertThat(Shop.slots(source, "true")).isZero();
            assertThat(agents.folder(pipeline)).doesNotExist();
        }
    }

    @ConcurrentTest
    void anOlderEpochIsRefusedAtEitherEnd() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 10);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run();

            agents.captureHears(false);
            pipeline.pause().resume().awaitFault(RelayFault.RELAY_EPOCH_REFUSED);
            source.execute("INSERT INTO journal VALUES (1, 1)");
            agents.await(pipeline, "the old epoch to capture it", progress -> progress.spoolBytes() > 0);
            assertThat(target.number("SELECT count(*) FROM journal")).isZero();
            agents.captureHears(true);
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);

            agents.changeDuty(
                    pipeline,
                    duty -> new RelayDuty(duty.pipeline(), duty.peer(), duty.goal(), duty.epoch() + 1, duty.load()));
            assertThat(pipeline.awaitFault(PipelineFault.FENCED).message()).contains("capture agent");
        }
    }

    @ConcurrentTest
    void aPlanSaysSoWhenTheAgentsMeanDifferentSources() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 1);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target);
            agents.changeDuty(
                    pipeline,
                    duty -> new RelayDuty(
                            new ResolvedPipeline(
                                    pipeline.id(), duty.pipeline().spec(), target.connectionSpec("source"), List.of()),
                            duty.peer(),
                            duty.goal(),
                            0,
                            0));

            assertThat(pipeline.plan().problems())
                    .anySatisfy(problem -> assertThat(problem.detail()).contains("different settings"));
        }
    }

    @ConcurrentTest
    void aFaultOfCaptureComesAfterTheChangesBeforeIt() {
        try (TwoAgents agents = new TwoAgents(new Limits(100_000, null))) {
            PostgresDatabase source = Shop.open(agents, 1);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run();

            agents.breakLink(pipeline);
            source.execute("INSERT INTO journal VALUES (1, 1)", "UPDATE account SET owner = repeat('x', 200000)");
            agents.await(
                    pipeline,
                    "capture to stop",
                    progress -> progress.warnings().stream().anyMatch(fault -> fault.is(PipelineFault.ROW_TOO_LARGE)));
            agents.mendLink();

            pipeline.awaitFault(PipelineFault.ROW_TOO_LARGE);
            assertThat(target.number("SELECT count(*) FROM journal")).isOne();
        }
    }

    @ConcurrentTest
    void aSourceThatIsAwayIsWaitedOutAlsoWhileTheLinkIsDown() {
        try (TwoAgents agents = new TwoAgents();
                TcpProxy way = TcpProxy.to(PostgresServer.shared().port())) {
            PostgresDatabase source = Shop.open(agents, 1);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source.at(Machine.LOOPBACK, way.port()), target)
                    .run();

            way.refuse(true);
            way.cut();
            pipeline.awaitFault(ConnectionFault.CONNECTION_CUT);
            agents.breakLink(pipeline);
            source.execute(Shop.accounts(2, 1000));
            way.refuse(false);
            agents.await(pipeline, "capture to go on", progress -> progress.spoolBytes() > 200_000);

            // Half a transaction is taken back from both spools.
            agents.mendLink();
            pipeline.awaitCaughtUp();
            way.cutAfter(1_500_000);
            source.execute(Shop.accounts(1001, 15_000));
            pipeline.awaitCaughtUp();

            assertThat(way.cuts()).isEqualTo(2);
            PostgresComparison.assertEqual(source, target);
        }
    }

    @ConcurrentTest
    void aStreamsDelayHasTheTimeInTheCaptureSpoolAndACoveredTableIsCapturedWithNoStream() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase database = Shop.open(agents, 1);
            TestPipeline pipeline = agents.pipeline(database, agents.postgres())
                    .tables("public.account")
                    .run();
            Tenure tenure = new Tenure(
                    pipeline.id(), pipeline.tenure().load(), pipeline.tenure().epoch());
            pipeline.withdraw();

            try (Source source = agents.source(pipeline)) {
                List<TableLayout> both = layouts(source, database);
                Position from = source.endOfLog();
                source.stream(tenure, from, both.subList(0, 1), 1000).close();
                source.hold(tenure).cover(both, both.subList(1, 2), null);
                database.execute("INSERT INTO journal SELECT n, n FROM generate_series(1, 30000) n");
                agents.await(pipeline, "the new table's rows", progress -> progress.spoolBytes() > 600_000);
                Waiting.sleep(Duration.ofSeconds(1));

                try (ChangeStream stream = source.stream(tenure, from, both, 1000)) {
                    FrameWriter sink = new FrameWriter(from, Long.MAX_VALUE, frame -> {});
                    AtomicLong longest = new AtomicLong();
                    Waiting.until("the transaction", () -> {
                        stream.poll(sink);
                        longest.accumulateAndGet(stream.delayMicros(), Math::max);
                        return sink.lastChangeMicros() != 0;
                    });
                    assertThat(longest).hasValueGreaterThan(900_000);
                }
            }
        }
    }

    @ConcurrentTest
    void aPausedTargetsBacklogIsOnTheApplySide() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 1);
            TestPipeline pipeline =
                    agents.pipeline(source, agents.postgres()).run().pauseTarget("target", true);

            source.execute(Shop.accounts(2, 5000));
            pipeline.await(
                    "a backlog", report -> requireNonNull(report.progress()).backlogBytes() > 1_000_000);
            agents.await(pipeline, "the capture spool to empty", progress -> progress.spoolBytes() == 0);

            pipeline.pauseTarget("target", false)
                    .await(
                            "no backlog",
                            report -> requireNonNull(report.progress()).backlogBytes() == 0);
        }
    }

    @ConcurrentTest
    void captureThatBeginsAgainLetsTheSourceOffNothingThatATargetLacks() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 1);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run().pauseTarget("target", true);
            source.execute("INSERT INTO journal VALUES (1, 1)");
            String lacked = source.text("SELECT pg_current_wal_lsn()");
            source.execute(Shop.accounts(2, 5000));
            awaitShipped(agents, pipeline, 1_000_000);

            agents.restartCapture(() -> Machine.delete(agents.folder(pipeline)));
            source.execute(Shop.accounts(5001, 10_000));
            awaitShipped(agents, pipeline, 2_000_000);
            source.execute(Shop.accounts(10_001, 15_000));
            awaitShipped(agents, pipeline, 3_000_000);

            assertThat(Shop.slots(source, "confirmed_flush_lsn < '" + lacked + "'"))
                    .isOne();
            pipeline.pauseTarget("target", false).awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
            Waiting.until("the slot to move", () -> Shop.slots(source, "confirmed_flush_lsn > '" + lacked + "'") == 1);
        }
    }

    private static void awaitShipped(TwoAgents agents, TestPipeline pipeline, long bytes) {
        pipeline.await("a backlog", report -> requireNonNull(report.progress()).backlogBytes() > bytes);
        agents.await(pipeline, "the capture spool to empty", progress -> progress.spoolBytes() == 0);
    }

    /** The apply agent reminds the appliance of the later orders, but the capture agent may ask first. */
    @ConcurrentTest
    void theOrdersOfAnApplianceThatWasRestoredCostNeitherTheHoldNorTheSpool() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase source = Shop.open(agents, 1);
            PostgresDatabase target = agents.postgres();
            TestPipeline pipeline = agents.pipeline(source, target).run();
            Tenure latest = pipeline.tenure();
            agents.breakLink(pipeline);
            source.execute(Shop.accounts(2, 1000));
            agents.await(
                    pipeline,
                    "capture to go on",
                    progress -> progress.spoolBytes() > 200_000 && progress.log() != null);

            agents.order(pipeline, Assignment.Goal.STOP, 0, 0);
            agents.await(
                    pipeline,
                    "the guard to look",
                    progress -> progress.spoolLimitBytes() == 0 && progress.log() == null);

            assertThat(Shop.slots(source, "true")).isOne();
            assertThat(agents.folder(pipeline).resolve("spool")).isNotEmptyDirectory();
            agents.order(pipeline, Assignment.Goal.RUN, latest.epoch(), latest.load());
            agents.mendLink();
            pipeline.awaitCaughtUp();
            PostgresComparison.assertEqual(source, target);
        }
    }

    @ConcurrentTest
    void aSpoolIsDroppedAfterAStartThatWasHeardOfOnlyAsAPause() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase database = Shop.open(agents, 1);
            TestPipeline pipeline = agents.pipeline(database, agents.postgres()).run();
            long load = pipeline.tenure().load();
            long epoch = pipeline.tenure().epoch();
            pipeline.withdraw();

            try (Source source = agents.source(pipeline)) {
                List<TableLayout> both = layouts(source, database);
                source.stream(new Tenure(pipeline.id(), load, epoch), source.endOfLog(), both.subList(0, 1), 1000)
                        .close();
                // In the next epoch another agent captures, and the journal is added.
                Position from = source.endOfLog();
                database.execute("INSERT INTO journal VALUES (1, 1)", Shop.accounts(2, 1000));
                agents.await(pipeline, "the accounts", progress -> progress.spoolBytes() > 200_000);
                agents.order(pipeline, Assignment.Goal.PAUSE, epoch + 1, load);
                Waiting.until("capture to end", () -> Shop.slots(database, "NOT active") == 1);
                agents.order(pipeline, Assignment.Goal.RUN, epoch + 2, load);

                try (ChangeStream stream =
                        source.stream(new Tenure(pipeline.id(), load, epoch + 2), from, both, 1000)) {
                    List<Position> transactions = new ArrayList<>();
                    AtomicLong bytes = new AtomicLong();
                    FrameWriter sink = new FrameWriter(
                            from,
                            Long.MAX_VALUE,
                            frame -> bytes.addAndGet(frame.body().size()),
                            transactions::add);
                    Waiting.until("the accounts", () -> {
                        stream.poll(sink);
                        sink.flush(false);
                        return bytes.get() > 200_000;
                    });
                    assertThat(transactions).hasSize(2);
                }
            }
        }
    }

    private static List<TableLayout> layouts(Source source, PostgresDatabase database) {
        return source.catalog().describe(database.tables()).stream()
                .map(TableDefinition::layout)
                .toList();
    }

    @ConcurrentTest
    void aCutIsToldAtOnceByAStreamThatBeganAfterALongTransaction() {
        try (TwoAgents agents = new TwoAgents()) {
            PostgresDatabase database = Shop.open(agents, 1);
            TestPipeline pipeline = agents.pipeline(database, agents.postgres()).run();
            Tenure tenure = new Tenure(
                    pipeline.id(), pipeline.tenure().load(), pipeline.tenure().epoch());
            pipeline.withdraw();

            try (Source source = agents.source(pipeline)) {
                List<TableLayout> tables = layouts(source, database);
                Position start = source.endOfLog();
                FrameWriter sink = new FrameWriter(start, Long.MAX_VALUE, frame -> {});
                try (ChangeStream stream = source.stream(tenure, start, tables, 1000)) {
                    database.execute(Shop.accounts(2, 5000));
                    Waiting.until("the transaction", () -> {
                        stream.poll(sink);
                        return sink.lastChangeMicros() != 0;
                    });
                }

                // Of that transaction's frames, only the layout in the first is sent.
                try (ChangeStream stream = source.stream(tenure, sink.reached(), tables, 1000)) {
                    Waiting.until("the layout", () -> stream.poll(sink));
                    agents.breakLink(pipeline);
                    assertThatExceptionOfType(LinkDown.class).isThrownBy(() -> {
                        // Others write to this server, so any number of positions may have arrived before the cut.
                        for (int idlePolls = 0; idlePolls < 10; ) {
                            Position before = sink.reached();
                            stream.poll(sink);
                            idlePolls += sink.reached().equals(before) ? 1 : 0;
                        }
                    });
                }
            }
        }
    }
}
