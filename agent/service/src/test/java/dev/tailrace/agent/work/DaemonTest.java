package dev.tailrace.agent.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.tailrace.agent.Examples;
import dev.tailrace.agent.storage.Assigned;
import dev.tailrace.agent.storage.AssignmentStore;
import dev.tailrace.agent.storage.DataFolder;
import dev.tailrace.api.Route;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.relay.RelayWork;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.client.daemon.Alarm;
import dev.tailrace.client.daemon.Contact;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.threads.Scheduler;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

@Timeout(60)
class DaemonTest {
    private static final Assigned RUN = new Assigned(List.of(Examples.assignment(Assignment.Goal.RUN)), Set.of());
    private static final Assigned PAUSE = new Assigned(List.of(Examples.assignment(Assignment.Goal.PAUSE)), Set.of());

    @TempDir
    Path root;

    private final BlockingQueue<Supplier<Work>> answers = new LinkedBlockingQueue<>();
    private final List<WorkRequest> polls = new CopyOnWriteArrayList<>();
    private final List<Assigned> assigned = new CopyOnWriteArrayList<>();
    private final ExecutorService runner = Executors.newSingleThreadExecutor();
    private final Lease lease = new Lease(Scheduler.SYSTEM);
    private volatile Supplier<Receipt> receipts = () -> new Receipt("1");
    private DataFolder folder;
    private AssignmentStore store;

    private final Appliance appliance = new Appliance() {
        @Override
        public <Q, R> R call(Route<Q, R> route, Q body) {
            if (!(body instanceof WorkRequest request)) {
                return route.response().cast(receipts.get());
            }
            polls.add(request);
            try {
                return route.response().cast(answers.take().get());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw ClientFault.APPLIANCE_UNREACHABLE.exception("Closed.");
            }
        }
    };

    @BeforeEach
    void open() {
        folder = DataFolder.open(root);
        store = new AssignmentStore(folder);
    }

    @AfterEach
    void close() {
        runner.shutdownNow();
        lease.close();
        folder.close();
    }

    private Future<Fault> start(Supplier<List<PipelineReport>> pipelines) {
        Reports reports = new Reports(
                appliance, new Host("host", "1"), List.of(), lease, pipelines, Map::of, () -> RelayReport.NONE);
        return runner.submit(new Daemon(
                appliance,
                new Contact(Member.AGENT, new Identity("edge", null, null, null, null, "")),
                new Assignments(store, lease, assigned::add),
                new Jobs(appliance, reports, job -> new JobResult.Listed(List.of())),
                reports,
                new Alarm())::run);
    }

    private void refuse(FaultCode code) {
        answers.add(() -> {
            throw code.exception("Refused.");
        });
    }

    @Test
    void pipelinesRunBeforeTheApplianceAnswersAndOutlastItsFaults() {
        store.save(RUN);
        Future<Fault> daemon = start(List::of);
        await().untilAsserted(() -> assertThat(assigned).containsExactly(RUN));

        answers.add(() -> new Work("1", RUN.assignments(), List.of(), List.of()));
        refuse(ClientFault.APPLIANCE_UNREACHABLE);
        refuse(ClientFault.APPLIANCE_CERTIFICATE_UNTRUSTED);
        answers.add(() -> new Work("2", PAUSE.assignments(), List.of(), List.of()));

        await().until(() -> polls.size() == 5);
        assertThat(polls).extracting(WorkRequest::revision).containsExactly(null, "1", null, null, "2");
        assertThat(assigned).containsExactly(RUN, PAUSE);
        assertThat(daemon).isNotDone();
    }

    @Test
    void aHeapThatAPipelineHasFilledForAMomentDoesNotEndTheAgent() {
        answers.add(() -> {
            throw new OutOfMemoryError();
        });
        answers.add(() -> new Work("1", RUN.assignments(), List.of(), List.of()));

        Future<Fault> daemon = start(List::of);

        await().untilAsserted(() -> assertThat(assigned).containsExactly(RUN));
        assertThat(daemon).isNotDone();
    }

    @Test
    void aPipelineThatHasMovedIsNeverTakenForDeletedEvenAfterARestart() {
        store.save(RUN);
        Assigned moved = new Assigned(List.of(), Set.of("0123456789abcdef"));
        answers.add(() -> new Work("1", List.of(), List.copyOf(moved.moved()), List.of()));
        Future<Fault> daemon = start(List::of);
        await().untilAsserted(() -> assertThat(assigned).containsExactly(RUN, moved));
        assertThat(daemon).isNotDone();

        new Assignments(new AssignmentStore(folder), lease, assigned::add).resume();

        assertThat(assigned).containsExactly(RUN, moved, moved);
    }

    @Test
    void aPairedAgentThatStartsHasNoLeaseUntilItKnowsItsLatestWork() {
        Pairing pairing = new Pairing(600_000, List.of());
        Assigned paired = new Assigned(RUN.assignments(), Set.of(), pairing, RelayWork.NONE);
        store.save(paired);
        AtomicInteger reports = new AtomicInteger();
        receipts = () -> {
            reports.incrementAndGet();
            return new Receipt("2");
        };
        answers.add(() -> new Work("1", RUN.assignments(), List.of(), List.of(), pairing, RelayWork.NONE));

        Future<Fault> daemon = start(List::of);

        await().until(() -> polls.size() == 2 && reports.get() >= 2);
        assertThat(assigned).containsExactly(paired);
        assertThat(lease.isHeld()).isFalse();

        answers.add(() -> new Work("2", RUN.assignments(), List.of(), List.of(), pairing, RelayWork.NONE));
        await().until(lease::isHeld);
        assertThat(daemon).isNotDone();
    }

    @Test
    void anAbsenceLogsEachWayOfFailingOnce() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        Logger logger = (Logger) LoggerFactory.getLogger(Contact.class);
        log.start();
        logger.addAppender(log);
        try {
            refuse(ClientFault.APPLIANCE_UNREACHABLE);
            refuse(ClientFault.APPLIANCE_TIMED_OUT);
            refuse(ClientFault.APPLIANCE_UNREACHABLE);
            Future<Fault> daemon = start(List::of);
            await().until(() -> polls.size() == 4);
            assertThat(daemon).isNotDone();
        } finally {
            logger.detachAppender(log);
        }

        assertThat(log.list)
                .filteredOn(event -> event.getLevel().equals(Level.WARN))
                .hasSize(2);
    }

    @Test
    void revocationEndsTheWorkAndRemovesTheStoredPasswords() throws Exception {
        store.save(RUN);
        refuse(ApplianceFault.AGENT_REVOKED);

        assertThat(start(List::of).get().code()).isEqualTo("AGENT_REVOKED");
        assertThat(store.load()).isEmpty();
    }

    @Test
    void aDeadThreadEndsTheDaemonInsteadOfLeavingItSilent() {
        store.save(RUN);
        Future<Fault> daemon = start(() -> {
            throw new ArithmeticException();
        });

        assertThatThrownBy(daemon::get).hasRootCauseInstanceOf(ArithmeticException.class);
        assertThat(store.load()).contains(RUN);
    }
}
