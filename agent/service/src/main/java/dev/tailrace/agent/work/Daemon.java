package dev.tailrace.agent.work;

import dev.tailrace.agent.storage.Assigned;
import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.work.Work;
import dev.tailrace.api.work.WorkRequest;
import dev.tailrace.client.daemon.Alarm;
import dev.tailrace.client.daemon.Calls;
import dev.tailrace.client.daemon.Contact;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An agent at work: one thread polls the appliance and another reports to it. Runs once. */
public final class Daemon {
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration PAIRED_RETRY = Duration.ofMillis(500);

    private final Appliance appliance;
    private final Contact contact;
    private final Assignments assignments;
    private final Jobs jobs;
    private final Reports reports;
    private final Alarm reportNow;

    // Guarded by this, so that nothing is assigned or stored once run has returned.
    private boolean ended;
    // The polling thread's own.
    private @Nullable String revision;

    /** The engine rings {@code reportNow} when a pipeline changes state. */
    public Daemon(
            Appliance appliance,
            Contact contact,
            Assignments assignments,
            Jobs jobs,
            Reports reports,
            Alarm reportNow) {
        this.appliance = appliance;
        this.contact = contact;
        this.assignments = assignments;
        this.jobs = jobs;
        this.reports = reports;
        this.reportNow = reportNow;
    }

    /**
     * Works until the calling thread is interrupted or the agent is revoked.
     *
     * @return the appliance's refusal
     */
    public Fault run() throws InterruptedException {
        assignments.resume();
        Fault refusal;
        try (Calls calls = new Calls(contact, this::shortened)) {
            calls.repeat(Routes.POLL_WORK, this::poll, Duration.ZERO, new Alarm());
            calls.repeat(Routes.REPORT, reports::send, REPORT_INTERVAL, reportNow);
            refusal = calls.awaitRevocation();
        } finally {
            end();
        }
        // They hold passwords, and would run again at the next start.
        assignments.forget();
        return refusal;
    }

    /** An appliance that is back hears the standby, and then waits only so long for the primary. */
    private Duration shortened(Duration pause) {
        return assignments.isPaired() && pause.compareTo(PAIRED_RETRY) > 0 ? PAIRED_RETRY : pause;
    }

    private void poll() {
        WorkRequest request = new WorkRequest(revision, revision == null ? held() : List.of());
        // After a failure the appliance may be another run of itself, whose revisions mean something else.
        revision = null;
        Work work = appliance.call(Routes.POLL_WORK, request);
        if (assign(work)) {
            work.jobs().forEach(jobs::submit);
        }
        if (!work.revision().equals(request.revision())) {
            reportNow.ring();
        }
        revision = work.revision();
    }

    private synchronized boolean assign(Work work) {
        if (!ended) {
            assignments.update(work.revision(), Assigned.of(work));
        }
        return !ended;
    }

    private synchronized List<WorkRequest.Held> held() {
        return assignments.current().stream().map(WorkRequest.Held::of).toList();
    }

    private synchronized void end() {
        ended = true;
    }
}
