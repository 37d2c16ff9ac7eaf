package dev.tailrace.sqlserver.pages;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.sqlserver.log.Context;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.log.Span;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pages of rows that a log touches. Undoing all of its records takes each from its stored image back to where the log begins, and
 * redoing them then shows every row as it was at each record.
 */
public final class Pages {
    /** What a full page takes in memory, roughly. */
    private static final int PAGE_COST_BYTES = 2 * PageImage.BYTES;

    private final PageImages images;
    private final Set<Long> watched;
    private final long maxPages;
    private final Map<Long, Page> pages = new HashMap<>();
    private final Set<Page> everWatched = new LinkedHashSet<>();
    private long watchedChanges;

    /** The rows of the watched allocation units can be listed. */
    public Pages(PageImages images, Set<Long> watched, long maxBytes) {
        this.images = images;
        this.watched = watched;
        maxPages = maxBytes / PAGE_COST_BYTES;
        images.inUse(watched).forEach(this::stored);
    }

    public void undo(LogRecord record) {
        Page page = concerned(record);
        if (page != null) {
            page.undo(record, id -> pages.getOrDefault(id, new Page()));
            watch(page);
        }
    }

    public void redo(LogRecord record) {
        Page page = concerned(record);
        if (page != null) {
            boolean wasWatched = watched.contains(page.unit());
            page.redo(record);
            watch(page);
            boolean changesRows =
                    record.operation().reach() == Operation.Reach.ROWS || record.operation() == Operation.FORMAT_PAGE;
            watchedChanges += changesRows && (wasWatched || watched.contains(page.unit())) ? 1 : 0;
        }
    }

    /** The row that a record is about to change, if that is known. */
    public Optional<Span> before(LogRecord record) {
        return Optional.ofNullable(concerned(record))
                .filter(page -> page.lsn().equals(record.pageLsn()))
                .map(page -> page.row(record.slot()));
    }

    /** A row, unless its page is known only as it was after an LSN. */
    public Optional<Span> row(long id, int slot, Lsn at) {
        return Optional.ofNullable(stored(id))
                .filter(page -> !at.isBefore(page.lsn()))
                .map(page -> page.row(slot));
    }

    /** Of a watched unit. A page that was freed may still have rows that have moved, so later pages come later. */
    public Stream<Span> rows(long unit) {
        return everWatched.stream()
                .filter(page -> page.unit() == unit)
                .sorted(Comparator.comparing(Page::lsn))
                .flatMap(Page::rows);
    }

    /** It rises whenever a watched unit's rows may have changed. */
    public long watchedChanges() {
        return watchedChanges;
    }

    private @Nullable Page concerned(LogRecord record) {
        if (!record.operation().namesPage()) {
            return null;
        }
        Page page = stored(record.page());
        boolean ofRows = record.operation() == Operation.FORMAT_PAGE
                ? PageImage.holdsRows(record.fixed().u8(48))
                : record.operation().reach() == Operation.Reach.ROWS
                        && record.context() != Context.OTHER
                        && record.context() != Context.GHOST;
        return page == null && ofRows ? keep(record.page(), new Page()) : page;
    }

    private @Nullable Page stored(long id) {
        Page page = pages.get(id);
        return page != null
                ? page
                : images.find(id)
                        .filter(PageImage::hasReadableRows)
                        .map(image -> keep(id, new Page(image)))
                        .orElse(null);
    }

    private Page keep(long id, Page page) {
        if (pages.size() >= maxPages) {
            throw PipelineFault.OUT_OF_MEMORY.exception(
                    "The log touches more than " + maxPages
                            + " pages, which is all that their share of the heap holds.",
                    "Raise -Xmx in TAILRACE_JAVA_OPTS, or read fewer files at once.");
        }
        pages.put(id, page);
        watch(page);
        return page;
    }

    private void watch(Page page) {
        if (watched.contains(page.unit())) {
            everWatched.add(page);
        }
    }
}
