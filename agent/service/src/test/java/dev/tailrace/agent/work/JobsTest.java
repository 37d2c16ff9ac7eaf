package dev.tailrace.agent.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobOutcome;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.threads.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JobsTest {
    private static final JobResult DONE = new JobResult.Listed(List.of());

    private final Map<String, JobResult> results = new ConcurrentHashMap<>();
    private final AtomicInteger failuresToCome = new AtomicInteger();
    private final CompletableFuture<JobResult> markReached = new CompletableFuture<>();
    private final List<Route<?, ?>> called = new CopyOnWriteArrayList<>();
    private final Appliance appliance = new Appliance() {
        @Override
        public <Q, R> R call(Route<Q, R> route, Q body) {
            if (failuresToCome.getAndDecrement() > 0) {
                throw ClientFault.APPLIANCE_UNREACHABLE.exception("Away.");
            }
            called.add(route);
            if (body instanceof JobOutcome outcome) {
                results.put(outcome.id(), outcome.result());
            }
            return route.response().cast(body instanceof JobOutcome ? new Empty() : new Receipt("1"));
        }
    };
    private final Jobs jobs = new Jobs(
            appliance,
            new Reports(
                    appliance,
                    new Host("host", "1"),
                    List.of(),
                    new Lease(Scheduler.SYSTEM),
                    List::of,
                    Map::of,
                    () -> RelayReport.NONE),
            job -> job instanceof Job.AwaitMark ? markReached.join() : DONE);

    @AfterEach
    void close() {
        markReached.complete(DONE);
        jobs.close();
    }

    @Test
    void waitsAreBoundedAndHoldUpNoOtherJob() {
        int room = Jobs.WAITERS + Jobs.QUEUED;
        for (int i = 0; i <= room; i++) {
            jobs.submit(new JobOrder("wait " + i, new Job.AwaitMark("p", 1, null, 1)));
        }
        jobs.submit(new JobOrder("list", new Job.ListTables(null, null)));

        await().until(() -> results.containsKey("list"));
        assertThat(results).containsOnlyKeys("list", "wait " + room);
        assertThat(((JobResult.Failed) results.get("wait " + room)).fault().code())
                .isEqualTo("AGENT_BUSY");

        markReached.complete(DONE);
        await().until(() -> results.size() == room + 2);
    }

    @Test
    void aResultOutlastsABriefAbsenceOfTheAppliance() {
        failuresToCome.set(2);
        jobs.submit(new JobOrder("list", new Job.ListTables(null, null)));
        await().untilAsserted(() -> assertThat(results).containsEntry("list", DONE));
    }

    @Test
    void theEndOfAWaitFollowsAReport() {
        markReached.complete(new JobResult.Awaited(true, null));
        jobs.submit(new JobOrder("wait", new Job.AwaitMark("p", 1, null, 1)));

        await().until(() -> results.containsKey("wait"));
        assertThat(called).containsExactly(Routes.REPORT, Routes.FINISH_JOB);
    }

    @Test
    void aReportThatFailsHoldsBackNoResult() {
        failuresToCome.set(1);
        markReached.complete(new JobResult.Awaited(true, null));
        jobs.submit(new JobOrder("wait", new Job.AwaitMark("p", 1, null, 1)));

        await().until(() -> results.containsKey("wait"));
        assertThat(called).containsExactly(Routes.FINISH_JOB);
    }
}
