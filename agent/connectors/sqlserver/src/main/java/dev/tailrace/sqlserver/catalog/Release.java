package dev.tailrace.sqlserver.catalog;

import dev.tailrace.sqlserver.log.LogRecord;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.Edit;
import java.util.Optional;

/**
 * A partition giving up the pages of its rows, which is all that the log shows of a TRUNCATE. Its allocation unit no longer has a first
 * map, or no longer is its own.
 *
 * @param keepsUnit not so for a large table, whose pages are freed later, nor in a rebuild
 */
public record Release(long partition, boolean keepsUnit) {
    private static final int IN_ROW_UNIT = 1;

    /** Of a record that edits this row of {@link SystemTable#SYSALLOCUNITS}. */
    public static Optional<Release> of(LogRecord record, Span row) {
        Edit edit = Edit.of(record);
        Span after = edit.applyTo(row, false);
        // A first map is set with no bytes logged, so only this record knows what it replaced.
        Span before = after == null ? null : edit.revert(after, false);
        if (after == null || before == null || before.u8(12) != IN_ROW_UNIT) {
            return Optional.empty();
        }
        boolean emptied = before.unsigned(39, 6) != 0 && after.unsigned(39, 6) == 0;
        boolean replaced = after.u8(12) != IN_ROW_UNIT || after.i64(13) != before.i64(13);
        return emptied || replaced ? Optional.of(new Release(before.i64(13), !replaced)) : Optional.empty();
    }
}
