package dev.tailrace.engine.pipelines;

import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.schemas.SchemaEvent;
import dev.tailrace.engine.threads.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipeline's events, for the agent's log and until the next report. */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final int KEPT = 200;
    private static final int EVENTS_KEPT = 10_000;

    private final String pipeline;
    private final Scheduler scheduler;
    private final Deque<LogEntry> entries = new ArrayDeque<>();

    private final Deque<SchemaEvent> events = new ArrayDeque<>();

    Journal(String pipeline, Scheduler scheduler) {
        this.pipeline = pipeline;
        this.scheduler = scheduler;
    }

    void info(String message) {
        LOG.info("{}: {}", pipeline, add(LogEntry.Level.INFO, message));
    }

    void warning(String message) {
        LOG.warn("{}: {}", pipeline, add(LogEntry.Level.WARNING, message));
    }

    void error(String message) {
        LOG.error("{}: {}", pipeline, add(LogEntry.Level.ERROR, message));
    }

    /** One that is not news is only reported. */
    void event(SchemaEvent event, boolean news) {
        synchronized (this) {
            if (events.size() == EVENTS_KEPT) {
                events.removeFirst();
            }
            events.add(event);
        }
        String words = "Table " + event.table() + " on " + event.target() + ": " + event.summary();
        if (news && (event.kind() == SchemaEvent.Kind.HELD || event.kind() == SchemaEvent.Kind.DOUBTED)) {
            warning(words);
        } else if (news) {
            info(words);
        }
    }

    synchronized List<SchemaEvent> takeEvents() {
        List<SchemaEvent> taken = List.copyOf(events);
        events.clear();
        return taken;
    }

    synchronized List<LogEntry> take() {
        List<LogEntry> taken = List.copyOf(entries);
        entries.clear();
        return taken;
    }

    /** Returns the message as one line, since a table's name may hold a line break. */
    private synchronized String add(LogEntry.Level level, String message) {
        if (entries.size() == KEPT) {
            entries.removeFirst();
        }
        entries.add(new LogEntry(scheduler.now(), level, message));
        return message.replaceAll("[\\p{Cc}\\u2028\\u2029]", "?");
    }
}
