package dev.tailrace.sqlserver.inspect;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.catalog.Catalog;
import dev.tailrace.sqlserver.catalog.Partition;
import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Pages;
import dev.tailrace.sqlserver.transactions.Transactions;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Takes a log's records in order, and passes on its committed transactions. */
final class Replay implements Consumer<LogRecord> {
    private final Pages pages;
    private final Catalog catalog;
    private final Changes changes;
    private final Transactions transactions;
    private final ChangeCodec codec = new ChangeCodec();
    private final ChangeSink sink;
    private final Consumer<String> position;
    private final Consumer<String> remarks;
    private final Map<TableLayout, Integer> numbers = new HashMap<>();

    /** The pages stand where the log begins. */
    Replay(
            Pages pages,
            Catalog catalog,
            Spill spill,
            ChangeSink sink,
            Consumer<String> position,
            Consumer<String> remarks) {
        this.pages = pages;
        this.sink = sink;
        this.position = position;
        this.remarks = remarks;
        this.catalog = catalog;
        changes = new Changes(pages, catalog);
        transactions = new Transactions(spill);
    }

    @Override
    public void accept(LogRecord record) {
        if (transactions.counts(record)) {
            changes.of(record).forEach(change -> transactions.add(record, codec.encode(change)));
        }
        pages.redo(record);
        transactions.follow(record).ifPresent(committed -> {
            try (committed) {
                pass(committed);
            }
        });
    }

    private void pass(Transactions.Committed transaction) {
        Set<String> unseen = new LinkedHashSet<>();
        boolean begun = false;
        Map<Long, TableName> looseValues = new LinkedHashMap<>();
        for (Span stored : transaction.changes()) {
            Change change = codec.decode(stored);
            if (change instanceof Change.OfRow row) {
                begun = begun || begin(transaction);
                pass(row);
            } else if (change instanceof Change.OfValue value) {
                looseValues.put(value.id(), value.table());
            } else if (change instanceof Change.ValueShown shown) {
                looseValues.remove(shown.id());
            } else if (change instanceof Change.Unseen remark) {
                unseen.add(remark.what());
            } else if (change instanceof Change.Emptied emptied
                    && catalog.partition(emptied.partition()) instanceof Partition.Table) {
                begun = begun || begin(transaction);
                sink.truncate(List.of(number(emptied.table())));
            } else if (change instanceof Change.Emptied dropped) {
                unseen.add(dropped.table().name() + " was rebuilt or dropped");
            }
        }
        looseValues
                .values()
                .forEach(table -> unseen.add("a value of " + table + " was written off its row, and no line shows it"));
        String name = transaction.name();
        if (name == null && begun) {
            unseen.add("a transaction commits that began before the files do");
        } else if (name != null && (Transactions.LOADS.contains(name) || (name.equals("TRUNCATE TABLE") && !begun))) {
            unseen.add("a " + name + " commits, which may have changed rows that the log does not show");
        }
        unseen.forEach(what -> remarks.accept("At " + transaction.lsn() + ", " + what + "."));
        if (begun) {
            sink.commit(transaction.lsn().position());
        }
    }

    private boolean begin(Transactions.Committed transaction) {
        position.accept(transaction.lsn().toString());
        sink.begin(
                transaction.id(),
                1000 * transaction.at().toInstant(ZoneOffset.UTC).toEpochMilli());
        return true;
    }

    private void pass(Change.OfRow change) {
        int table = number(change.table());
        Row before = change.before();
        Row after = change.after();
        if (after == null) {
            sink.delete(table, requireNonNull(before));
        } else if (before == null) {
            sink.insert(table, after);
        } else {
            sink.update(table, before, after);
        }
    }

    private int number(TableLayout layout) {
        if (numbers.putIfAbsent(layout, numbers.size()) == null) {
            sink.layout(numbers.size() - 1, layout);
        }
        return requireNonNull(numbers.get(layout));
    }
}
