package dev.tailrace.agent.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.Route;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pairs.Pairing;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.relay.RelayReport;
import dev.tailrace.api.work.AgentReport;
import dev.tailrace.api.work.PipelineReport;
import dev.tailrace.api.work.Receipt;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.engine.threads.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportsTest {
    private final List<LogEntry> fresh = new ArrayList<>();
    private final List<List<String>> taken = new ArrayList<>();
    private boolean away;

    private final Reports reports = new Reports(
            new Appliance() {
                @Override
                public <Q, R> R call(Route<Q, R> route, Q body) {
                    if (away) {
                        throw ClientFault.APPLIANCE_UNREACHABLE.exception("Away.");
                    }
                    taken.add(((AgentReport) body)
                            .pipelines().get(0).log().stream()
                                    .map(LogEntry::message)
                                    .toList());
                    return route.response().cast(new Receipt("1"));
                }
            },
            new Host("host", "1"),
            List.of(),
            new Lease(Scheduler.SYSTEM),
            () -> {
                List<LogEntry> log = List.copyOf(fresh);
                fresh.clear();
                return List.of(new PipelineReport("p", 1, PipelineState.STREAMING, null, null, null, log));
            },
            Map::of,
            () -> RelayReport.NONE);

    private void log(String message) {
        fresh.add(new LogEntry(Instant.EPOCH, LogEntry.Level.INFO, message));
    }

    @Test
    void entriesThatTheApplianceMissedAreSentUntilItTakesThem() {
        away = true;
        log("first");
        assertThatThrownBy(reports::send).isInstanceOf(FaultException.class);
        away = false;
        log("second");
        reports.send();
        reports.send();

        assertThat(taken).containsExactly(List.of("first", "second"), List.of());
    }

    @Test
    void aPairedAgentGivesUpOnAReportInTimeForAnother() {
        List<Duration> timeouts = new ArrayList<>();
        Appliance appliance = new Appliance() {
            @Override
            public <Q, R> R call(Route<Q, R> route, Q body) {
                throw new AssertionError("That would wait for longer than the lease");
            }

            @Override
            public <Q, R> R call(Route<Q, R> route, Q body, Duration timeout) {
                timeouts.add(timeout);
                return route.response().cast(new Receipt("1"));
            }
        };
        try (Lease lease = new Lease(Scheduler.SYSTEM)) {
            lease.takeUp("1", new Pairing(50_000, List.of()), () -> {});
            Reports paired = new Reports(
                    appliance, new Host("host", "1"), List.of(), lease, List::of, Map::of, () -> RelayReport.NONE);

            paired.send();
            paired.send();
        }

        assertThat(timeouts).containsExactly(Duration.ofSeconds(30), Duration.ofSeconds(25));
    }

    @Test
    void theBacklogOfManyPipelinesIsHandedInOverSeveralReports() {
        LogBacklog backlog = new LogBacklog();
        List<LogEntry> day = Collections.nCopies(
                LogBacklog.LIMIT, new LogEntry(Instant.EPOCH, LogEntry.Level.WARNING, "x".repeat(400)));
        Function<List<LogEntry>, List<PipelineReport>> fleet = log -> IntStream.range(0, 500)
                .mapToObj(id -> new PipelineReport("p" + id, 1, PipelineState.DEGRADED, null, null, null, log))
                .toList();
        backlog.add(fleet.apply(day));

        int handedIn = 0;
        for (int report = 0; report < 60; report++) {
            int entries = backlog.add(fleet.apply(List.of())).stream()
                    .mapToInt(each -> each.log().size())
                    .sum();
            backlog.taken();
            assertThat(entries * 400).isLessThan(2 * LogBacklog.CHARACTERS_PER_REPORT);
            handedIn += entries;
        }

        assertThat(handedIn).isEqualTo(500 * LogBacklog.LIMIT);
    }

    @Test
    void aLongAbsenceKeepsTheNewestEntriesAndCountsTheRest() {
        away = true;
        for (int i = 0; i < LogBacklog.LIMIT + 50; i++) {
            log("entry " + i);
            assertThatThrownBy(reports::send).isInstanceOf(FaultException.class);
        }
        away = false;
        reports.send();

        assertThat(taken.get(0)).hasSize(LogBacklog.LIMIT + 1).endsWith("entry " + (LogBacklog.LIMIT + 49));
        assertThat(taken.get(0).get(0)).contains(": 50.");
        assertThat(taken.get(0).get(1)).isEqualTo("entry 50");
    }
}
