package dev.tailrace.sqlserver.inspect;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Edit;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows the stored bytes of a row that cannot be decoded: all of them where they are known, and else those that an update replaced. */
final class RawRows {
    private RawRows() {}

    static TableLayout layout(TableName name) {
        return new TableLayout(
                name,
                "",
                List.of(
                        new Column("stored row", LogicalType.BYTES, "", ""),
                        new Column("stored bytes", LogicalType.TEXT, "", "")),
                List.of(),
                List.of());
    }

    static @Nullable Row whole(@Nullable Span stored) {
        if (stored == null) {
            return null;
        }
        Bytes out = new Bytes(0).putShort(2).putInt(stored.length());
        stored.appendTo(out);
        return row(out.putInt(Row.ABSENT));
    }

    /** As in {@code 0x20bf at 16, 0x00 at 40}. */
    static Row fragments(Edit edit, Function<Edit.Fragment, Span> side) {
        String text = edit.fragments().stream()
                .map(fragment ->
                        "0x" + HexFormat.of().formatHex(side.apply(fragment).copy()) + " at " + fragment.offset())
                .collect(joining(", "));
        return row(new Bytes(0).putShort(2).putInt(Row.ABSENT).putText(text));
    }

    private static Row row(Bytes bytes) {
        return new Row().wrap(bytes.array(), 0, bytes.size());
    }
}
