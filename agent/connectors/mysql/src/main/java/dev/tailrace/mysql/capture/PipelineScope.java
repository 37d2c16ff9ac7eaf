package dev.tailrace.mysql.capture;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.rows.LoggedTable;
import dev.tailrace.mysql.rows.RowDecoder;
import dev.tailrace.mysql.rows.TableMap;
import dev.tailrace.mysql.schemas.Account;
import dev.tailrace.mysql.schemas.History;
import dev.tailrace.mysql.statements.Effect;
import dev.tailrace.mysql.statements.Effects;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.transactions.Scope;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.tables.TableLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A pipeline's tables. What a statement does to one of them is passed on as an {@link Account}, and does not stop capture. */
public final class PipelineScope implements Scope {
    private final List<History> tables;
    private final ServerLog log;
    private final Map<TableName, Integer> numbers = new HashMap<>();
    private final Set<String> databases = new HashSet<>();

    /** A table's number is its index. */
    public PipelineScope(List<TableLayout> tables, ServerLog log) {
        this.tables =
                tables.stream().map(table -> new History(table, log.present())).toList();
        this.log = log;
        for (TableLayout table : tables) {
            numbers.put(fold(table.name()), numbers.size());
            databases.add(fold(table.name().schema()));
        }
    }

    @Override
    public boolean wants(TableName table) {
        return numbers.containsKey(fold(table));
    }

    @Override
    public LoggedTable bind(TableMap map) {
        int number = number(map.name());
        return new LoggedTable(number, tables.get(number).layoutOf(map), map, log.charsets());
    }

    @Override
    public void apply(LoggedStatement statement, RowDecoder decoder, ChangeSink sink) {
        Map<Integer, Account> accounts = new TreeMap<>();
        for (Effect.OnTable effect :
                Effects.of(statement).stream().flatMap(this::onTables).toList()) {
            int number = number(effect.table());
            if (effect instanceof Effect.Truncated) {
                decoder.introduce(number, tables.get(number).given(), sink);
                sink.truncate(List.of(number));
            } else if (!(effect instanceof Effect.Cascades && log.logsCascades())) {
                accounts.put(
                        number, accounts.getOrDefault(number, Account.NOTHING).and(effect, statement));
            }
        }
        accounts.forEach((number, account) -> {
            decoder.alter(number, tables.get(number).given(), account.text(), sink);
            tables.get(number).follow(account);
        });
    }

    @Override
    public void lacksRows(String xid, Place commit) {
        throw PipelineFault.LOG_GAP.exception("An XA transaction commits at " + commit
                + ", and the binlog file in which it was prepared has been purged.");
    }

    /** What an effect comes to for the pipeline's tables. */
    private Stream<Effect.OnTable> onTables(Effect effect) {
        if (effect instanceof Effect.Wrote wrote && databases.contains(fold(wrote.database()))) {
            throw ConnectionFault.LOG_NOT_DETAILED.exception(
                    "The binlog has a write to " + wrote.database()
                            + " as a statement and not as rows, because its session's binlog_format was not ROW.",
                    "Keep binlog_format at ROW in every session, and reload the pipeline.");
        }
        if (effect instanceof Effect.DatabaseDropped dropped) {
            return numbers.keySet().stream()
                    .filter(table -> table.schema().equals(fold(dropped.database())))
                    .map(table -> new Effect.Replaced(table, Effect.Fate.DROPPED, "was dropped with its database"));
        }
        return effect instanceof Effect.OnTable one && wants(one.table()) ? Stream.of(one) : Stream.empty();
    }

    private int number(TableName table) {
        return requireNonNull(numbers.get(fold(table)));
    }

    private TableName fold(TableName table) {
        return log.ignoresCase() ? new TableName(fold(table.schema()), fold(table.name())) : table;
    }

    private String fold(String name) {
        return log.ignoresCase() ? name.toLowerCase(Locale.ROOT) : name;
    }
}
