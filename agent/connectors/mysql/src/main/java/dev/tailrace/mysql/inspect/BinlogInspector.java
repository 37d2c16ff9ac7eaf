package dev.tailrace.mysql.inspect;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.charsets.JavaCodeTables;
import dev.tailrace.mysql.events.Events;
import dev.tailrace.mysql.events.LocalBinlog;
import dev.tailrace.mysql.positions.Place;
import dev.tailrace.mysql.rows.LoggedTable;
import dev.tailrace.mysql.rows.MapLayouts;
import dev.tailrace.mysql.rows.RowDecoder;
import dev.tailrace.mysql.rows.TableMap;
import dev.tailrace.mysql.statements.Effect;
import dev.tailrace.mysql.statements.Effects;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.transactions.LogReader;
import dev.tailrace.mysql.transactions.Scope;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.source.LogInspector;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Knows each table only by its map, so columns have names, signs and labels as far as {@code binlog_row_metadata} gave them. */
public final class BinlogInspector implements LogInspector {
    @Override
    public List<String> engines() {
        return List.of("mariadb", "mysql");
    }

    @Override
    public void read(
            List<Path> files, int maxRowBytes, ChangeSink sink, Consumer<String> position, Consumer<String> remarks) {
        LocalBinlog binlog = new LocalBinlog(files);
        Charsets charsets = new Charsets(new JavaCodeTables());
        Events events = binlog.open(binlog.start(), RowDecoder.maxEventBytes(maxRowBytes));
        LogReader.Numbering numbering = (gtid, group, end) -> {
            position.accept(end.toString());
            return end.ordinal();
        };
        try (LogReader reader =
                new LogReader(binlog, events, new EveryTable(events, charsets, remarks), charsets, maxRowBytes)) {
            while (!events.hasEnded()) {
                reader.step(0, numbering, sink, () -> sink.commit(events.end().position()));
            }
        }
    }

    private static final class EveryTable implements Scope {
        private final Events events;
        private final Charsets charsets;
        private final Consumer<String> remarks;
        private final Map<TableName, Integer> numbers = new HashMap<>();

        EveryTable(Events events, Charsets charsets, Consumer<String> remarks) {
            this.events = events;
            this.charsets = charsets;
            this.remarks = remarks;
        }

        @Override
        public boolean wants(TableName table) {
            return true;
        }

        @Override
        public LoggedTable bind(TableMap map) {
            return new LoggedTable(
                    number(map.name()), MapLayouts.of(map, List.of(MapLayouts.unknown(map.name()))), map, charsets);
        }

        @Override
        public void apply(LoggedStatement statement, RowDecoder decoder, ChangeSink sink) {
            Effects.of(statement).forEach(effect -> apply(effect, decoder, sink));
        }

        private void apply(Effect effect, RowDecoder decoder, ChangeSink sink) {
            if (effect instanceof Effect.Truncated truncated) {
                int number = number(truncated.table());
                decoder.introduce(number, MapLayouts.unknown(truncated.table()), sink);
                sink.truncate(List.of(number));
            } else if (effect instanceof Effect.Unlogged unlogged) {
                remarks.accept("At " + events.end() + ", " + unlogged.table() + " changed with no rows: "
                        + unlogged.how() + ".");
            } else if (effect instanceof Effect.Wrote wrote && !wrote.database().isEmpty()) {
                remarks.accept("At " + events.end() + ", a write that may be to " + wrote.database()
                        + " is logged as a statement, with no rows.");
            }
        }

        @Override
        public void lacksRows(String xid, Place commit) {
            remarks.accept("At " + commit + ", an XA transaction commits whose rows are in an earlier file.");
        }

        private int number(TableName table) {
            return numbers.computeIfAbsent(table, name -> numbers.size());
        }
    }
}
