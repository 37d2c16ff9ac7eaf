package dev.tailrace.sqlserver.pages;

import dev.tailrace.sqlserver.log.Log;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the whole row that a partial update changes. Each record names the LSN that its page had before, so a page's records are a chain
 * through the log. Along it a stored page is taken back or forward to the update, and is then kept in step with the stream.
 */
public final class RowImages implements AutoCloseable {
    private static final int KEPT_PAGES = 1024;
    private static final long MOST_CHAIN_BYTES = 16 << 20;
    private static final int RECORD_COST_BYTES = 128;

    private final PageSource source;
    private final Log log;

    /** The one that was used longest ago comes first. */
    private final Map<Long, Page> kept = new LinkedHashMap<>(KEPT_PAGES, 0.75f, true);

    /** It closes both, and has the log to itself. */
    public RowImages(PageSource source, Log log) {
        this.source = source;
        this.log = log;
    }

    /** The row that a record is about to change, unless nothing has it any more. */
    public Optional<Span> before(LogRecord record) {
        Page page = kept.get(record.page());
        if (!has(page, record)) {
            Optional<Page> stored = source.find(record.page())
                    .filter(PageImage::hasReadableRows)
                    .map(Page::new);
            page = stored.filter(found -> record.pageLsn().isBefore(found.lsn()))
                    .map(found -> rewound(found, record))
                    .orElse(null);
            if (!has(page, record)) {
                page = replayed(
                        stored.filter(found -> !record.pageLsn().isBefore(found.lsn()))
                                .orElseGet(Page::new),
                        record);
            }
        }
        if (page == null || !has(page, record)) {
            return Optional.empty();
        }
        keep(record.page(), page);
        return Optional.ofNullable(page.row(record.slot()));
    }

    /** Takes every record. A page that is formatted is known from the log alone, and is kept if it is {@code wanted}. */
    public void follow(LogRecord record, boolean wanted) {
        if (record.operation() == Operation.FORMAT_PAGE && wanted) {
            keep(record.page(), new Page());
        }
        Page page = record.operation().namesPage() ? kept.get(record.page()) : null;
        if (page != null && !redo(page, record)) {
            kept.remove(record.page());
        }
    }

    @Override
    public void close() {
        source.close();
        log.close();
    }

    private static boolean has(@Nullable Page page, LogRecord record) {
        return page != null && page.lsn().equals(record.pageLsn()) && page.row(record.slot()) != null;
    }

    private void keep(long id, Page page) {
        kept.put(id, page);
        if (kept.size() > KEPT_PAGES) {
            kept.remove(kept.keySet().iterator().next());
        }
    }

    private @Nullable Page rewound(Page page, LogRecord until) {
        try {
            while (until.pageLsn().isBefore(page.lsn())) {
                LogRecord last = link(page.lsn(), until.page());
                if (last == null) {
                    return null;
                }
                page.undo(last, other -> splitOff(last, other));
            }
            return page;
        } catch (MalformedException e) {
            return null;
        }
    }

    /** The rows that a split took from a page, which its transaction's record before put into another. */
    private Page splitOff(LogRecord split, long page) {
        Page other = new Page();
        log.find(split.previous(), page)
                .filter(insert -> insert.operation() == Operation.INSERT_ROWS && insert.slot() == 0)
                .ifPresent(other::redo);
        return other;
    }

    /** Where the chain does not reach back to the stored page or to a formatting, it may still have the row's insert. */
    private @Nullable Page replayed(Page stored, LogRecord until) {
        Deque<LogRecord> chain = new ArrayDeque<>();
        Lsn at = until.pageLsn();
        for (long bytes = 0; stored.lsn().isBefore(at) && bytes < MOST_CHAIN_BYTES; ) {
            LogRecord record = link(at, until.page());
            if (record == null) {
                break;
            }
            chain.push(record.detached());
            bytes += RECORD_COST_BYTES + chain.getFirst().bytes().length();
            at = record.operation() == Operation.FORMAT_PAGE ? Lsn.ZERO : record.pageLsn();
        }
        return chain.stream().allMatch(record -> redo(stored, record)) ? stored : null;
    }

    private @Nullable LogRecord link(Lsn lsn, long page) {
        return log.find(lsn, page)
                .filter(record -> record.operation().namesPage() && record.page() == page)
                .filter(record -> record.operation() == Operation.FORMAT_PAGE
                        || record.pageLsn().isBefore(lsn))
                .orElse(null);
    }

    /** Fails for a record that {@code fn_dblog} has cut short. */
    private static boolean redo(Page page, LogRecord record) {
        try {
            page.redo(record);
            return true;
        } catch (MalformedException e) {
            return false;
        }
    }
}
