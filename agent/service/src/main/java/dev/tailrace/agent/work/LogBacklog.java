package dev.tailrace.agent.work;

import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.work.PipelineReport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The log entries that the appliance has yet to take: the newest of each pipeline, and a count of the rest. */
final class LogBacklog {
    static final int LIMIT = 200;

    private static final class Pending {
        final Deque<LogEntry> entries = new ArrayDeque<>();
        long dropped;

        List<LogEntry> add(List<LogEntry> fresh) {
            entries.addAll(fresh);
            for (; entries.size() > LIMIT; dropped++) {
                entries.removeFirst();
            }
            List<LogEntry> all = new ArrayList<>();
            if (dropped > 0) {
                all.add(new LogEntry(
                        entries.getFirst().at(),
                        LogEntry.Level.WARNING,
                        "Earlier entries that did not reach the appliance: " + dropped
                                + ". The agent's own log has them."));
            }
            all.addAll(entries);
            return all;
        }
    }

    private final Map<String, Pending> byPipeline = new HashMap<>();

    /** The same reports, each with its pipeline's whole backlog. */
    List<PipelineReport> add(List<PipelineReport> reports) {
        byPipeline.keySet().retainAll(reports.stream().map(PipelineReport::id).collect(Collectors.toSet()));
        return reports.stream()
                .map(report -> new PipelineReport(
                        report.id(),
                        report.command(),
                        report.state(),
                        report.fault(),
                        report.firstFault(),
                        report.progress(),
                        byPipeline
                                .computeIfAbsent(report.id(), id -> new Pending())
                                .add(report.log())))
                .toList();
    }

    void taken() {
        byPipeline.clear();
    }
}
