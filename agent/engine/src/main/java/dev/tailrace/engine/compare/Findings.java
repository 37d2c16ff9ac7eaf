package dev.tailrace.engine.compare;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.DifferenceList;
import dev.tailrace.api.compares.DifferencesRequest;
import dev.tailrace.api.compares.Drift;
import dev.tailrace.api.compares.TableFinding;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the last compare of each table found, less what has been repaired since. It is safe for use by many threads. */
final class Findings {
    /** The characters of all keys. */
    private static final long MAX_KEY_TEXT = 8L << 20;

    /** How many keys are kept to look at, of a table that only a resync can mend. */
    private static final int SAMPLE = 1000;

    /** The characters at which a page ends early. */
    private static final long PAGE_TEXT = 256 << 10;

    private static final int MOST_WARNINGS = 10;

    /**
     * A table that differs.
     *
     * @param run the compare that found it
     * @param listed all of its differences, unless it needs a resync
     */
    record Table(String run, String target, TableName table, Drift drift, boolean needsResync, List<Listed> listed) {}

    /** A {@link Difference} of its table. */
    record Listed(Difference.Kind kind, String key, List<String> columns) {
        /** A key is a row's data, and stays out of logs. */
        @Override
        public String toString() {
            return kind.toString();
        }
    }

    private record Place(String target, TableName table) {}

    private final Map<Place, Table> tables = new LinkedHashMap<>();
    private final Map<Place, Long> mendedAt = new HashMap<>();
    private long clock;
    private long edits;

    Findings(List<Table> kept) {
        kept.forEach(table -> tables.put(new Place(table.target(), table.table()), table));
    }

    /** Rises with every repair and resync. */
    synchronized long clock() {
        return clock;
    }

    /** Rises whenever there is something new to store. */
    synchronized long edits() {
        return edits;
    }

    /** With null for either, any. */
    synchronized List<Table> tables(@Nullable String target, @Nullable TableName table) {
        return tables.values().stream()
                .filter(each -> (target == null || target.equals(each.target()))
                        && (table == null || table.equals(each.table())))
                .toList();
    }

    /**
     * Replaces what is known of a table.
     *
     * @param began the {@link #clock} before the table was read
     * @return empty when it found differences that may have been mended since
     */
    Optional<TableFinding> record(String run, String target, Meaning meaning, Verdict verdict, long began) {
        TableLayout layout = meaning.layout();
        Place place = new Place(target, layout.name());
        List<Listed> listed = layout.hasKey() ? list(meaning, verdict) : List.of();
        List<String> columns = names(
                layout,
                verdict.mismatches().stream()
                        .flatMap(row -> row.columns().stream())
                        .distinct()
                        .sorted()
                        .toList());
        synchronized (this) {
            if (!verdict.isEqual() && mendedAt.getOrDefault(place, 0L) > began) {
                return Optional.empty();
            }
            edits += tables.remove(place) != null || !verdict.isEqual() ? 1 : 0;
            boolean needsResync = false;
            if (!verdict.isEqual()) {
                int fitting = fitting(listed);
                needsResync = verdict.more() || fitting < verdict.mismatches().size();
                List<Listed> kept = List.copyOf(listed.subList(0, needsResync ? Math.min(fitting, SAMPLE) : fitting));
                tables.put(place, new Table(run, target, layout.name(), verdict.drift(), needsResync, kept));
            }
            return Optional.of(new TableFinding(
                    target,
                    layout.name(),
                    verdict.sourceRows(),
                    verdict.targetRows(),
                    verdict.drift(),
                    columns,
                    needsResync,
                    null));
        }
    }

    /** Strikes out keys that are right now, and returns how many of them the compare {@code run} had found. */
    synchronized int repaired(String target, TableName name, Set<String> keys, @Nullable String run) {
        Place place = new Place(target, name);
        mendedAt.put(place, ++clock);
        Table table = tables.get(place);
        if (table == null) {
            return 0;
        }
        Map<Boolean, List<Listed>> parts =
                table.listed().stream().collect(Collectors.partitioningBy(listed -> keys.contains(listed.key())));
        List<Listed> done = requireNonNull(parts.get(true));
        List<Listed> left = requireNonNull(parts.get(false));
        if (left.isEmpty() && !table.needsResync()) {
            tables.remove(place);
        } else {
            Drift less = new Drift(
                    -count(done, Difference.Kind.MISSING),
                    -count(done, Difference.Kind.EXTRA),
                    -count(done, Difference.Kind.DIFFERING),
                    false);
            tables.put(
                    place, new Table(table.run(), target, name, table.drift().plus(less), table.needsResync(), left));
        }
        edits++;
        return table.run().equals(run) ? done.size() : 0;
    }

    synchronized void forget(String target, TableName table) {
        Place place = new Place(target, table);
        mendedAt.put(place, ++clock);
        edits += tables.remove(place) == null ? 0 : 1;
    }

    DifferenceList page(DifferencesRequest request) {
        List<Table> chosen = tables(request.target(), request.table());
        int limit = Math.max(0, Math.min(request.limit(), DifferencesRequest.MAX_LIMIT));
        List<Difference> page = new ArrayList<>();
        long skip = request.offset();
        long text = 0;
        for (Table table : chosen) {
            for (Listed listed : table.listed()) {
                if (skip-- <= 0 && page.size() < limit && text < PAGE_TEXT) {
                    page.add(new Difference(
                            table.target(), table.table(), listed.kind(), listed.key(), listed.columns()));
                    text += listed.key().length()
                            + listed.columns().stream().mapToInt(String::length).sum();
                }
            }
        }
        return new DifferenceList(
                page, chosen.stream().mapToInt(table -> table.listed().size()).sum());
    }

    List<Fault> warnings() {
        List<Table> all = tables(null, null);
        List<Fault> warnings = new ArrayList<>(
                all.stream().limit(MOST_WARNINGS).map(Findings::warning).toList());
        if (all.size() > MOST_WARNINGS) {
            int others = all.size() - MOST_WARNINGS;
            warnings.add(CompareFault.DRIFT_FOUND.fault(
                    others == 1 ? "One more table differs." : others + " more tables differ."));
        }
        return warnings;
    }

    /** Such as "1 missing, 0 extra, 2 differing". */
    static String words(Drift drift) {
        return String.format(
                Locale.ROOT,
                "%,d missing, %,d extra, %,d differing%s",
                drift.missing(),
                drift.extra(),
                drift.differing(),
                drift.more() ? ", and more" : "");
    }

    private static Fault warning(Table table) {
        String message = "Table " + table.table() + " has rows on target " + table.target()
                + " that are not as on the source: " + words(table.drift()) + ".";
        return table.needsResync()
                ? CompareFault.DRIFT_FOUND.fault(
                        message, "Resync the table, and find out what else writes to the target.")
                : CompareFault.DRIFT_FOUND.fault(message);
    }

    private static List<Listed> list(Meaning meaning, Verdict verdict) {
        Map<List<Integer>, List<String>> shared = new HashMap<>();
        return verdict.mismatches().stream()
                .flatMap(row -> KeyText.write(meaning, row.key())
                        .map(key -> new Listed(
                                row.kind(),
                                key,
                                shared.computeIfAbsent(row.columns(), columns -> names(meaning.layout(), columns))))
                        .stream())
                .limit(CompareSettings.MAX_KEYS)
                .toList();
    }

    /** How many of some keys there is room for. */
    private int fitting(List<Listed> listed) {
        int room = CompareSettings.MAX_KEYS
                - tables.values().stream()
                        .mapToInt(table -> table.listed().size())
                        .sum();
        long text = tables.values().stream()
                .flatMap(table -> table.listed().stream())
                .mapToLong(each -> each.key().length())
                .sum();
        int count = 0;
        for (; count < Math.min(room, listed.size()); count++) {
            text += listed.get(count).key().length();
            if (text > MAX_KEY_TEXT) {
                break;
            }
        }
        return count;
    }

    private static List<String> names(TableLayout layout, List<Integer> columns) {
        return columns.stream()
                .map(column -> layout.columns().get(column).name())
                .toList();
    }

    private static long count(List<Listed> listed, Difference.Kind kind) {
        return listed.stream().filter(each -> each.kind() == kind).count();
    }
}
