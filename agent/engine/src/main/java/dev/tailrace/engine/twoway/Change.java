package dev.tailrace.engine.twoway;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing.Write;
import dev.tailrace.spi.target.TableWriter;
import java.nio.ByteBuffer;

/**
 * One write to one key, on its way to the other side. A moved key is two.
 *
 * @param row where its batch holds the new row or, of a delete, the old one
 */
record Change(Table table, ByteBuffer key, Write write, int row, Stamp stamp) {
    /** A table that changes go to. It is compared by identity. */
    static final class Table {
        final TableLayout layout;
        final TableName name;
        final TableWriter writer;
        final Keys keys;
        final ByteBuffer anyRow;
        final ByteBuffer anyRowSoShaped;
        final ByteBuffer truncation;

        /** {@code name} is that on the target. */
        Table(TableLayout layout, TableName name, TableWriter writer) {
            this.layout = layout;
            this.name = name;
            this.writer = writer;
            keys = new Keys(layout, name);
            anyRow = keys.ofAnyRow();
            anyRowSoShaped = keys.ofAnyRowSoShaped();
            truncation = keys.ofTruncation();
        }
    }
}
