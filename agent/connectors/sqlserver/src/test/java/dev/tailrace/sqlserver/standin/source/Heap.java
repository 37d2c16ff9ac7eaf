package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.sqlserver.Forge;
import dev.tailrace.sqlserver.Le;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.pages.PageImage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Pages whose every change is logged. Rows keep their slots, as in a heap. */
final class Heap {
    private static final byte[] NONE = {};
    private static final int HEAP = 1;
    private static final int COMPENSATION = 1;
    private static final int MARKED = 4;

    /** It leaves room for rows to grow. */
    private static final int FILLED_BYTES = 5000;

    record Place(int page, int slot) {}

    /** {@code lsn} is that of the page's last record. */
    private static final class Page {
        final List<byte[]> rows = new ArrayList<>();
        final long partition;
        Lsn lsn = Lsn.ZERO;
        int bytes;

        Page(long partition) {
            this.partition = partition;
        }
    }

    final class Transaction {
        final long id = ++transactions;
        final Lsn begin;
        private final Deque<Runnable> undoing = new ArrayDeque<>();
        private Lsn last = Lsn.ZERO;

        Transaction(String name, int type) {
            begin = log(
                    Operation.BEGIN_XACT.code(),
                    0,
                    0,
                    new Le(76).put(32, 4, type),
                    name.getBytes(StandardCharsets.UTF_16LE));
        }

        Place insert(long partition, byte[] row, boolean marked) {
            int number = lastPages.getOrDefault(partition, 0);
            if (number == 0 || pages.get(number).bytes + row.length > FILLED_BYTES) {
                Transaction allocation = new Transaction("AllocHeapPageSimpleXactDML", 1);
                number = allocation.format(partition);
                allocation.end(true);
            }
            pages.get(number).bytes += row.length + Short.BYTES;
            Place place = new Place(number, pages.get(number).rows.size());
            pages.get(number).rows.add(null);
            change(place, row, marked);
            return place;
        }

        int format(long partition) {
            int number = 10 + pages.size();
            pages.put(number, new Page(partition));
            lastPages.put(partition, number);
            onPage(Operation.FORMAT_PAGE, new Place(number, 0), 0, fixed -> fixed.put(48, 8, 1));
            return number;
        }

        /** With no row, it is a delete. */
        void change(Place place, byte[] row, boolean marked) {
            byte[] was = row(place);
            Lsn before = last;
            put(place, row, marked ? MARKED : 0);
            undoing.push(() -> {
                last = before;
                put(place, was, COMPENSATION);
            });
        }

        Lsn log(int operation, int context, int flags, Le fixed, byte[]... elements) {
            last = log.append(Forge.record(operation, context, id, last, flags, fixed, elements));
            return last;
        }

        Lsn end(boolean commits) {
            if (!commits) {
                undoing.forEach(Runnable::run);
            }
            LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);
            Le fixed = new Le(80)
                    .put(24, 4, now.toLocalTime().toSecondOfDay() * 300L)
                    .put(28, 4, ChronoUnit.DAYS.between(LocalDate.of(1900, 1, 1), now));
            return log((commits ? Operation.COMMIT_XACT : Operation.ABORT_XACT).code(), 0, 0, fixed);
        }

        private void put(Place place, byte[] row, int flags) {
            byte[] was = pages.get(place.page()).rows.set(place.slot(), row);
            if (was == null) {
                onPage(Operation.INSERT_ROWS, place, flags, fixed -> {}, row, NONE, NONE);
            } else if (row == null) {
                onPage(Operation.DELETE_ROWS, place, flags, fixed -> {}, flags == COMPENSATION ? NONE : was, NONE);
            } else {
                int from = flags == MARKED ? 0 : Math.max(0, Arrays.mismatch(was, row));
                int same = 0;
                while (flags != MARKED
                        && same < Math.min(was.length, row.length) - from
                        && was[was.length - 1 - same] == row[row.length - 1 - same]) {
                    same++;
                }
                byte[] old = Arrays.copyOfRange(was, from, was.length - same);
                onPage(
                        Operation.MODIFY_ROW,
                        place,
                        flags,
                        fixed -> fixed.put(56, 2, from).put(58, 2, old.length),
                        flags == COMPENSATION ? NONE : old,
                        Arrays.copyOfRange(row, from, row.length - same),
                        NONE,
                        NONE);
            }
        }

        private void onPage(Operation operation, Place place, int flags, Consumer<Le> rest, byte[]... elements) {
            Page page = pages.get(place.page());
            Le fixed = Forge.onPage(place.page(), place.slot(), page.partition, page.partition, page.lsn);
            rest.accept(fixed);
            page.lsn = log(operation.code(), HEAP, flags, fixed, elements);
            dirty.add(place.page());
        }
    }

    private final WrittenLog log;
    private final Path dataFile;
    private final Map<Integer, Page> pages = new HashMap<>();
    private final Map<Long, Integer> lastPages = new HashMap<>();
    private final Set<Integer> dirty = new HashSet<>();
    private long transactions;
    private Lsn checkpoint;

    /** A partition's allocation unit has the partition's own id. */
    Heap(WrittenLog log, Path dataFile) {
        this.log = log;
        this.dataFile = dataFile;
        WrittenLog.write(dataFile, 0, new byte[PageImage.BYTES]);
        checkpoint();
    }

    Transaction begin(String name) {
        return new Transaction(name, 1);
    }

    byte[] row(Place place) {
        return pages.get(place.page()).rows.get(place.slot());
    }

    boolean has(int page) {
        return pages.containsKey(page);
    }

    byte[] image(int number) {
        Page page = pages.get(number);
        return Forge.page(number, 1, page.partition, page.lsn, page.rows).bytes();
    }

    Lsn lastCheckpoint() {
        return checkpoint;
    }

    void checkpoint() {
        checkpoint = log.append(Forge.record(Operation.BEGIN_CKPT.code(), 0, 0, Lsn.ZERO, 0, new Le(96)));
        log.flush();
        dirty.forEach(number -> WrittenLog.write(dataFile, (long) number * PageImage.BYTES, image(number)));
        dirty.clear();
    }
}
