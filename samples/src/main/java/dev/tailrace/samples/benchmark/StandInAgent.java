package dev.tailrace.samples.benchmark;

import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobOutcome;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.PinnedJoinCode;
import dev.tailrace.client.Proxies;
import dev.tailrace.client.daemon.Alarm;
import dev.tailrace.client.daemon.Calls;
import dev.tailrace.client.daemon.Contact;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Identity;
import dev.tailrace.client.enrolment.Invitation;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.client.enrolment.Membership;
import dev.tailrace.testkit.machine.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins, polls and reports as an agent does, with its own key and connections. Its pipelines of 20 tables stream without a database. */
final class StandInAgent {
    private static final List<TableName> TABLES = IntStream.range(0, 20)
            .mapToObj(number -> new TableName("public", "table_" + number))
            .toList();

    private final ApplianceClient client;
    private final Identity identity;
    private final List<EngineDescriptor> engines;
    private final LongAdder reports;
    private volatile List<Assignment> assignments = List.of();
    private @Nullable String revision;

    StandInAgent(ApplianceClient admin, String name, Path parent, LongAdder reports) throws InterruptedException {
        this.reports = reports;
        var code =
                PinnedJoinCode.parse(admin.call(Routes.CREATE_JOIN_CODE).code().reveal());
        try (MemberFolder folder = MemberFolder.open(Member.AGENT, parent.resolve(name), List.of(), file -> false)) {
            identity = new Membership(
                            folder,
                            new Invitation(admin.address(), code, name),
                            Host.current(),
                            Proxies.NONE,
                            Waiting.PATIENCE)
                    .identity();
        }
        admin.callFor(Routes.APPROVE_AGENT, name);
        engines = admin.call(Routes.LIST_ENGINES).engines();
        client = identity.connect(Proxies.NONE);
    }

    /** It runs until the JVM ends. */
    void start() {
        Calls calls = new Calls(new Contact(Member.AGENT, identity));
        calls.repeat(Routes.POLL_WORK, this::poll, Duration.ZERO, new Alarm());
        calls.repeat(Routes.REPORT, this::report, Duration.ofSeconds(1), new Alarm());
    }

    private void poll() {
        Work work = client.call(Routes.POLL_WORK, new WorkRequest(revision));
        revision = work.revision();
        assignments = work.assignments();
        for (JobOrder order : work.jobs()) {
            if (order.job() instanceof Job.Plan plan) {
                String target = plan.pipeline().targets().get(0).name();
                var targets = List.of(new PipelinePlan.TargetPlan(
                        target, List.of(), List.of(), List.of(), 0, new PipelinePlan.Written(target, TABLES)));
                client.call(
                        Routes.FINISH_JOB,
                        new JobOutcome(
                                order.id(), new JobResult.Planned(new PipelinePlan(TABLES, List.of(), targets))));
            }
        }
    }

    private void report() {
        client.call(
                Routes.REPORT,
                new AgentReport(
                        identity.name(),
                        Host.current().version(),
                        List.of(),
                        engines,
                        assignments.stream().map(StandInAgent::streaming).toList()));
        reports.increment();
    }

    private static PipelineReport streaming(Assignment assignment) {
        long now = System.currentTimeMillis();
        String position = "0/" + Long.toHexString(now);
        var target = new TargetProgress(
                assignment.pipeline().targets().get(0).name(),
                position,
                now % 100,
                now,
                now % 5000,
                null,
                TABLES.stream()
                        .map(table -> new TableProgress(table, TableProgress.State.IN_STEP, 100, 1_000_000))
                        .toList());
        var progress = new PipelineProgress(
                position,
                Instant.now(),
                now % 1_000_000,
                1L << 34,
                new SourceLog(now % 1_000_000, true, 1L << 34, null, false),
                List.of(target),
                1,
                List.of());
        return new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.STREAMING,
                null,
                null,
                progress,
                List.of());
    }
}
