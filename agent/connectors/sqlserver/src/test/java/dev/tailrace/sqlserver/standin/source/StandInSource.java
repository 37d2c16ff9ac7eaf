package dev.tailrace.sqlserver.standin.source;

import dev.tailrace.sqlserver.Forge;
import dev.tailrace.sqlserver.Le;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.Lsn;
import dev.tailrace.sqlserver.log.Operation;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.standin.SqlServerDatabase;
import dev.tailrace.sqlserver.standin.StandInDatabase;
import dev.tailrace.sqlserver.standin.StandInSession;
import dev.tailrace.sqlserver.standin.StandInTable;
import dev.tailrace.sqlserver.standin.tds.Answer;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import dev.tailrace.testkit.machine.Machine;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A stand-in that also has a log, pages, backups and change tables, and so can be read in every mode. All of it is under the database's lock. */
public final class StandInSource implements StandInDatabase.Observer, AutoCloseable {
    private static final int CHECKPOINT_EVERY_RECORDS = 300;

    /** A session's open transaction. */
    private record Work(
            Heap.Transaction logged, Deque<Runnable> undoing, List<ChangeCapture.Change> marked, Set<Integer> tables) {}

    public final StandInDatabase database = new StandInDatabase();
    public final ChangeCapture capture;
    public final List<DatabaseFiles.LogBackup> backups = new CopyOnWriteArrayList<>();

    /** The beginnings of the transactions on marked tables that hold the log, by their commits. */
    public final NavigableMap<Lsn, Lsn> pending = new ConcurrentSkipListMap<>();

    public final Path folder;

    private final WrittenLog log;
    private final Heap heap;
    private final boolean storesRows;
    private final Map<Integer, StoredRows> tables = new HashMap<>();
    private final Map<StandInSession, Work> open = new HashMap<>();
    private int checkpointAt;

    /** Its files go into a folder of their own in {@code parent}. Unless it {@code storesRows}, the log has only commits, and rows may be of any type. */
    public StandInSource(Path parent, boolean storesRows) {
        this.storesRows = storesRows;
        folder = parent.resolve(database.name());
        folder.toFile().mkdirs();
        log = new WrittenLog(folder.resolve("shop_log.ldf"));
        heap = new Heap(log, folder.resolve("shop.mdf"));
        SourceViews.addTo(database, folder.resolve("shop.mdf"), folder.resolve("shop_log.ldf"));
        capture = new ChangeCapture(this, database);
        database.observe(this);
        database.onClose(() -> Machine.delete(folder));
        answerForLog();
        answerForTransactions();
        script(
                "^TRUNCATE TABLE (\\w+)",
                (session, found, parameters) -> truncate(session, database.views.table(found.group(1))));
        script(
                "^ALTER INDEX ALL ON (\\w+) REBUILD",
                (session, found, parameters) -> rebuild(session, database.views.table(found.group(1))));
    }

    public SqlServerDatabase sql() {
        return database.database().with("marking", "automatic");
    }

    /** Backs the log up, and then uses it again, so that all so far is only in backups. */
    public void backUpAndTruncate() {
        synchronized (database) {
            log.fill();
            heap.checkpoint();
            backups.add(log.backUp(folder.resolve("log" + backups.size() + ".trn")));
            log.truncate();
        }
    }

    /** Logs a load with no record of its rows: by a page's image, or if it is {@code minimal} by taking pages alone. */
    public void loadPage(String table, boolean minimal) {
        long unit = database.views.table(table).partition();
        Le fixed = Forge.onPage(5, 0, unit, 1, Lsn.ZERO);
        commit(
                "user_transaction",
                transaction -> transaction.log(
                        (minimal ? Operation.SET_BITS : Operation.FORMAT_PAGE).code(),
                        minimal ? 0x0A : 1,
                        0,
                        fixed,
                        new byte[minimal ? 2 : PageImage.BYTES]));
    }

    /** Returns its LSN. */
    public Lsn logOperation(int code) {
        return commit("user_transaction", transaction -> transaction.log(code, 0, 0, new Le(24)))
                .first();
    }

    /** Changes a byte of the block that has a record. */
    public void damage(Lsn record) {
        WrittenLog.write(folder.resolve("shop_log.ldf"), log.offset(record) + 100, new byte[] {0x55});
    }

    /** Changes some bytes of a record as {@code fn_dblog} gives it, and returns what puts them back. */
    public Runnable damageRecord(Lsn from, Random random) {
        List<Lsn> all = List.copyOf(log.records.tailMap(from).keySet());
        Lsn lsn = all.get(random.nextInt(all.size()));
        byte[] sound = log.records.get(lsn);
        byte[] damaged = sound.clone();
        random.ints(4, 0, sound.length)
                .forEach(at -> damaged[at] = (byte) random.nextInt(random.nextBoolean() ? 8 : 256));
        log.records.put(lsn, damaged);
        return () -> log.records.put(lsn, sound);
    }

    public Lsn end() {
        synchronized (database) {
            return log.end();
        }
    }

    @Override
    public void close() {
        database.close();
    }

    @Override
    public void defined(StandInSession session, String statement, List<StandInTable> before, List<StandInTable> after) {
        for (StandInTable table : after) {
            if (!table.isServers() && !before.contains(table)) {
                Lsn commit = commit("ALTER TABLE", transaction -> {
                    if (storesRows) {
                        tables.computeIfAbsent(table.id(), any -> new StoredRows(heap, transaction, table))
                                .alter(transaction, table);
                        tables.get(table.id()).publish(session);
                    }
                });
                if (capture.tracks(table)) {
                    capture.altered(commit, table, statement);
                }
            }
        }
    }

    @Override
    public void changed(StandInSession session, StandInTable table, Object[] before, Object[] after) {
        synchronized (database) {
            Work work = work(session);
            work.tables().add(table.id());
            if (storesRows) {
                work.undoing().push(tables.get(table.id()).change(work.logged(), before, after, capture.tracks(table)));
            }
            if (capture.tracks(table)) {
                work.marked().add(new ChangeCapture.Change(table, before, after));
            }
        }
    }

    @Override
    public void ending(StandInSession session, boolean commits) {
        Work work = open.remove(session);
        if (work == null) {
            return;
        }
        Lsn end = work.logged().end(commits);
        log.flush();
        if (!commits) {
            work.undoing().forEach(Runnable::run);
        } else if (!work.marked().isEmpty()) {
            pending.put(end, work.logged().begin);
            capture.committed(end, work.marked());
        }
        if (log.records.size() - checkpointAt > CHECKPOINT_EVERY_RECORDS) {
            heap.checkpoint();
            checkpointAt = log.records.size();
        }
    }

    void script(String pattern, StandInDatabase.Script script) {
        database.script(pattern, (session, found, parameters) -> {
            synchronized (database) {
                return script.answer(session, found, parameters);
            }
        });
    }

    private void answerForLog() {
        script(
                "dm_db_log_stats",
                (session, found, parameters) -> SourceViews.logStats(log.oldest(), log.end(), heap.lastCheckpoint()));
        script(
                "TOP \\((\\d+)\\).*fn_dblog",
                (session, found, parameters) -> SourceViews.records(
                        log.records.tailMap(Lsn.later(log.oldest(), SourceViews.start(parameters))).entrySet().stream(),
                        found));
        script(
                "fn_dump_dblog",
                (session, found, parameters) -> backups.stream()
                        .filter(backup -> backup.path().equals(parameters.get(1)))
                        .map(backup -> SourceViews.records(
                                log.records.subMap(backup.first(), backup.end()).entrySet().stream(), found))
                        .findFirst()
                        .orElseThrow());
        script("^DBCC PAGE \\(0, (\\d+), (\\d+), 2\\)", (session, found, parameters) -> {
            int page = (int) Long.parseLong(found.group(2));
            if (!found.group(1).equals("1") || !heap.has(page)) {
                throw new ServerException(8968, "Table error: DBCC PAGE page is out of the range of this database.");
            }
            return SourceViews.page(heap.image(page));
        });
        SourceViews.addBackups(database, backups);
    }

    private void answerForTransactions() {
        script(
                "MIN\\(database_transaction_begin_lsn\\)",
                (session, found, parameters) -> Answer.row(open.values().stream()
                        .map(work -> work.logged().begin.number())
                        .min(Comparator.naturalOrder())
                        .orElse(null)));
        script(
                "dm_tran_locks",
                (session, found, parameters) -> Answer.of(
                        2,
                        open.values().stream()
                                .flatMap(work -> work.tables().stream().map(table -> List.of(work.logged().id, table)))
                                .toList()));
        script(
                "sp_repltrans",
                (session, found, parameters) -> Answer.of(
                        2,
                        pending.entrySet().stream()
                                .map(entry -> List.of(
                                        entry.getValue().binary(),
                                        entry.getKey().binary()))
                                .toList()));
        script("sp_repldone @xactid = (\\w+), @xact_seqno = (?:0x)?(\\w+)", (session, found, parameters) -> {
            (found.group(2).equals("NULL")
                            ? pending
                            : pending.headMap(Lsn.of(HexFormat.of().parseHex(found.group(2))), true))
                    .clear();
            return Answer.DONE;
        });
        script("sp_replflush", (session, found, parameters) -> Answer.DONE);
    }

    private Answer truncate(StandInSession session, StandInTable table) {
        if (capture.tracks(table)) {
            throw new ServerException(
                    4711,
                    "Cannot truncate table because it is published for replication or enabled for Change Data Capture.");
        }
        commit("TRUNCATE TABLE", tables.get(table.id())::truncate);
        return session.inH2("TRUNCATE TABLE " + table.inH2());
    }

    private Answer rebuild(StandInSession session, StandInTable table) {
        StandInTable rebuilt = database.views.rebuild(session, table);
        if (storesRows) {
            tables.get(table.id()).rebuild(work(session).logged(), rebuilt);
            tables.get(table.id()).publish(session);
        }
        return Answer.DONE;
    }

    private Work work(StandInSession session) {
        return open.computeIfAbsent(
                session,
                any -> new Work(
                        heap.begin("user_transaction"), new ArrayDeque<>(), new ArrayList<>(), new HashSet<>()));
    }

    private Lsn commit(String name, Consumer<Heap.Transaction> work) {
        synchronized (database) {
            Heap.Transaction transaction = heap.begin(name);
            work.accept(transaction);
            Lsn commit = transaction.end(true);
            log.flush();
            return commit;
        }
    }
}
