package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.reverse.ConflictCounts;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.Assignment;
import dev.tailrace.api.work.Job;
import dev.tailrace.api.work.JobOrder;
import dev.tailrace.api.work.JobOutcome;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;

/** An agent that does only what the test tells it to, over the real protocol. */
final class ScriptedAgent {
    final X509Certificate certificate;
    final Client client;
    List<EngineDescriptor> engines = List.of();
    String version = "1.0";
    String address = "192.0.2.7";
    Map<String, Fault> lacks = Map.of();
    boolean stalled;
    RelayReport relay = RelayReport.NONE;
    private Work last;

    ScriptedAgent(X509Certificate certificate, Client client) {
        this.certificate = certificate;
        this.client = client;
    }

    static KeyPair keys(int bits) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(bits);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    static EnrolmentRequest request(Secret code, String name, KeyPair keys) {
        try {
            byte[] der = new JcaPKCS10CertificationRequestBuilder(new X500Principal("CN=localhost"), keys.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
                    .getEncoded();
            String pem = "-----BEGIN CERTIFICATE REQUEST-----\n"
                    + Base64.getMimeEncoder().encodeToString(der) + "\n-----END CERTIFICATE REQUEST-----\n";
            return new EnrolmentRequest(code, name, "host-1", "1.0", pem);
        } catch (IOException | OperatorCreationException e) {
            throw new AssertionError(e);
        }
    }

    CompletableFuture<Work> beginPoll() {
        return client.begin(Routes.POLL_WORK, "", new WorkRequest(last == null ? null : last.revision()))
                .thenApply(work -> last = work);
    }

    Work poll() {
        return Client.result(beginPoll());
    }

    /** As things stand, without waiting. */
    Work work() {
        last = client.call(Routes.POLL_WORK, new WorkRequest("outdated"));
        return last;
    }

    /** Its first poll after it has lost the appliance, in which it says what it was told before. */
    Work comeBack(List<Assignment> held) {
        last = client.call(
                Routes.POLL_WORK,
                new WorkRequest(null, held.stream().map(WorkRequest.Held::of).toList()));
        return last;
    }

    /** Whether its work has changed since it last looked. It finds out by a report. */
    boolean hasNews() {
        return !report().revision().equals(last.revision());
    }

    List<Assignment> assignments() {
        return work().assignments();
    }

    Assignment assignment() {
        List<Assignment> assignments = assignments();
        assertThat(assignments).hasSize(1);
        return assignments.get(0);
    }

    Assignment awaitGoal(Assignment.Goal goal) {
        Assignment assignment = assignment();
        while (assignment.goal() != goal) {
            assignment = poll().assignments().get(0);
        }
        return assignment;
    }

    JobOrder awaitJob() {
        List<JobOrder> jobs = List.of();
        while (jobs.isEmpty()) {
            jobs = poll().jobs();
        }
        assertThat(jobs).hasSize(1);
        return jobs.get(0);
    }

    void finish(JobOrder order, JobResult result) {
        client.call(Routes.FINISH_JOB, new JobOutcome(order.id(), result));
    }

    /** Waits for a job, ends it with this result, and returns it. */
    Job answer(JobResult result) {
        JobOrder order = awaitJob();
        finish(order, result);
        return order.job();
    }

    void report(Assignment assignment, PipelineState state) {
        report(assignment, state, null);
    }

    void report(Assignment assignment, PipelineState state, Fault fault) {
        report(new PipelineReport(
                assignment.pipeline().id(), assignment.command(), state, fault, null, null, List.of()));
    }

    /** Says that it streams, with one table in this state. */
    void stream(Assignment assignment, TableProgress.State table, SourceLog log, ConflictCounts conflicts) {
        var target = new TargetProgress(
                assignment.pipeline().targets().get(0).name(),
                null,
                0L,
                0,
                0,
                null,
                List.of(new TableProgress(Samples.ORDERS, table, 100, 1)));
        report(new PipelineReport(
                assignment.pipeline().id(),
                assignment.command(),
                PipelineState.STREAMING,
                null,
                null,
                new PipelineProgress("0/1", null, 0, 0, log, List.of(target), 0, List.of(), 7, conflicts),
                List.of()));
    }

    Assignment assignment(String pipeline) {
        return assignments().stream()
                .filter(each -> each.pipeline().spec().name().equals(pipeline))
                .findFirst()
                .orElseThrow();
    }

    Receipt report(PipelineReport... pipelines) {
        return client.call(
                Routes.REPORT,
                new AgentReport(
                        "host-1", version, List.of(address), engines, List.of(pipelines), lacks, relay, stalled));
    }
}
