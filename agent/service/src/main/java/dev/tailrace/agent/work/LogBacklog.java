package dev.tailrace.agent.work;

import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.api.work.PipelineReport;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The log entries and events that the appliance has yet to take: the newest of each pipeline, and a count of the other entries. */
final class LogBacklog {
    static final int LIMIT = 200;
    /** As many as the appliance keeps. */
    static final int EVENTS = 2000;

    /** After a long absence all the backlogs together may be more than the appliance takes in one request. */
    static final int CHARACTERS_PER_REPORT = 1 << 20;

    private static final class Pending {
        final Deque<LogEntry> entries = new ArrayDeque<>();
        final Deque<SchemaEvent> events = new ArrayDeque<>();
        long dropped;

        void add(PipelineReport fresh) {
            events.addAll(fresh.events());
            while (events.size() > EVENTS) {
                events.removeFirst();
            }
            entries.addAll(fresh.log());
            for (; entries.size() > LIMIT; dropped++) {
                entries.removeFirst();
            }
        }

        List<LogEntry> all() {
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

    private final Set<String> sent = new HashSet<>();

    /** The same reports, each with its pipeline's whole backlog, or with none when that must wait for the next report. */
    List<PipelineReport> add(List<PipelineReport> reports) {
        byPipeline.keySet().retainAll(reports.stream().map(PipelineReport::id).collect(Collectors.toSet()));
        sent.clear();
        List<PipelineReport> filled = new ArrayList<>();
        long characters = 0;
        for (PipelineReport report : reports) {
            Pending pending = byPipeline.computeIfAbsent(report.id(), id -> new Pending());
            pending.add(report);
            List<LogEntry> log = List.of();
            List<SchemaEvent> events = List.of();
            if (characters < CHARACTERS_PER_REPORT) {
                log = pending.all();
                characters += log.stream()
                        .mapToLong(entry -> entry.message().length())
                        .sum();
                events = List.copyOf(pending.events);
                characters += events.stream().mapToLong(LogBacklog::characters).sum();
                sent.add(report.id());
            }
            filled.add(new PipelineReport(
                    report.id(),
                    report.command(),
                    report.state(),
                    report.fault(),
                    report.firstFault(),
                    report.progress(),
                    log,
                    events,
                    report.compare(),
                    report.nextCompareAt()));
        }
        return filled;
    }

    void taken() {
        byPipeline.keySet().removeAll(sent);
    }

    private static long characters(SchemaEvent event) {
        return event.summary().length()
                + event.statements().stream().mapToLong(String::length).sum();
    }
}
