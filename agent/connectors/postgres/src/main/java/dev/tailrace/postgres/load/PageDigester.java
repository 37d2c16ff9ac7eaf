package dev.tailrace.postgres.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.source.Digest;
import dev.tailrace.spi.source.Digester;
import dev.tailrace.spi.source.Split;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sums a hash of each row's text. Every session spells values alike, and that text tells apart all that a type's own equality
 * and hash would merge.
 */
final class PageDigester implements Digester {
    private final PageReader reader;
    private final ExportedSnapshot snapshot;
    private final TableLayout table;
    private final List<Split.Range> ranges;
    private final String outputs;

    PageDigester(PageReader reader, ExportedSnapshot snapshot, TableLayout table, List<Split.Range> ranges) {
        this.reader = reader;
        this.snapshot = snapshot;
        this.table = table;
        this.ranges = ranges;
        String row = table.columns().stream()
                .map(column -> "t." + Sql.quote(column.name()))
                .collect(joining(", "));
        outputs = "count(*), coalesce(sum(hashtextextended(ROW(" + row + ")::text COLLATE \"C\", 0)), 0)::text";
    }

    /** The hash is of the text in the server's encoding. */
    @Override
    public String method() {
        String encoding = snapshot.ask(
                "reading a setting", inside -> Sql.one(inside, "SHOW server_encoding", row -> row.getString(1)));
        return "postgres text " + encoding + " "
                + table.columns().stream().map(Column::declaration).toList();
    }

    @Override
    public Digest of(Split.Range range) {
        return total(sink -> reader.read(snapshot, table, outputs, range, sink));
    }

    @Override
    public Digest ofKeys(Rows keys) {
        return total(sink -> reader.readKeys(snapshot, table, outputs, ranges, keys, sink));
    }

    private static Digest total(Consumer<Consumer<Row>> query) {
        List<Digest> parts = new ArrayList<>();
        query.accept(row -> parts.add(new Digest(
                Bytes.getLong(row.bytes(), row.valueOffset(0)),
                new BigInteger(new String(row.bytes(), row.valueOffset(1), row.valueLength(1), UTF_8)).longValue())));
        return parts.stream().reduce(Digest.EMPTY, Digest::plus);
    }
}
