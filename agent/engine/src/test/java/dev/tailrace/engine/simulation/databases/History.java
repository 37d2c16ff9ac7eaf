package dev.tailrace.engine.simulation.databases;

import static java.util.stream.Collectors.joining;

import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.source.Moment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/** All that a source has ever committed. It is the truth that targets are held to, so it forgets nothing. */
final class History {
    /** Its id is its index in the log. */
    record Transaction(int id, long position, long commitMicros, List<Change> changes) {}

    private final List<Transaction> log = new ArrayList<>();
    private final Map<String, NavigableMap<Long, List<Tuple>>> states = new HashMap<>();

    /** In the log, and not yet visible to a snapshot. */
    private final Set<Integer> hidden = new TreeSet<>();

    private long end = 1000;

    long end() {
        return end;
    }

    int count() {
        return log.size();
    }

    Transaction get(int id) {
        return log.get(id);
    }

    /** The id of the first transaction after a position, which may be yet to come. */
    int firstAfter(long position) {
        int id = log.size();
        while (id > 0 && log.get(id - 1).position() > position) {
            id--;
        }
        return id;
    }

    void skip(long bytes) {
        end += bytes;
    }

    Transaction append(List<Change> changes, long commitMicros, boolean visible) {
        // A writer has waited for the locks of those before it.
        hidden.removeIf(id -> log.get(id).changes().stream()
                .anyMatch(earlier -> changes.stream().anyMatch(earlier::conflictsWith)));
        end += 50 + changes.stream().mapToLong(Change::logBytes).sum();
        for (Change change : changes) {
            change.applyTo(states.computeIfAbsent(change.table(), any -> new TreeMap<>())
                    .computeIfAbsent(end, any -> new ArrayList<>(rowsAt(change.table(), end))));
        }
        Transaction transaction = new Transaction(log.size(), end, commitMicros, List.copyOf(changes));
        log.add(transaction);
        if (!visible) {
            hidden.add(transaction.id());
        }
        return transaction;
    }

    void reveal() {
        hidden.clear();
    }

    /** Whether a snapshot taken now would see a transaction and miss an earlier one. */
    boolean isOutOfOrder() {
        return hidden.stream().anyMatch(id -> id + 1 < log.size() && !hidden.contains(id + 1));
    }

    Moment moment() {
        return new Moment(
                Position.of(end),
                log.size() + ":" + hidden.stream().map(String::valueOf).collect(joining(",")));
    }

    static LongPredicate seenAt(Moment moment) {
        String[] parts = moment.token().split(":", -1);
        int count = Integer.parseInt(parts[0]);
        Set<String> missed = Set.of(parts[1].split(",", -1));
        return id -> id < count && !missed.contains(String.valueOf(id));
    }

    List<Tuple> rowsAt(String table, long position) {
        Map.Entry<Long, List<Tuple>> state =
                states.getOrDefault(table, Collections.emptyNavigableMap()).floorEntry(position);
        return state == null ? List.of() : Collections.unmodifiableList(state.getValue());
    }

    /** The rows that a snapshot saw, with the rest of the log up to a position applied to them. */
    List<Tuple> rowsSeen(String table, Moment moment, long position) {
        LongPredicate seen = seenAt(moment);
        List<Tuple> rows = new ArrayList<>(rowsAt(table, position));
        for (Transaction transaction : log.subList(firstAfter(position), log.size())) {
            if (transaction.position() <= moment.end().number() && seen.test(transaction.id())) {
                transaction.changes().stream()
                        .filter(change -> change.table().equals(table))
                        .forEach(change -> change.applyTo(rows));
            }
        }
        return rows;
    }
}
