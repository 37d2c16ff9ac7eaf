package dev.tailrace.mysql.rows;

import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.values.Fields;

/**
 * The kinds of row event, and the head that they share.
 *
 * <pre>
 * table id: u48 | flags: u16 | in version 2, extra data behind its own length | count | bitmap of columns, twice for an update | images
 * </pre>
 */
final class RowEvent {
    private RowEvent() {}

    static boolean inserts(Event event) {
        int type = event.type();
        return type == EventTypes.WRITE_ROWS
                || type == EventTypes.WRITE_ROWS_V1
                || type == EventTypes.COMPRESSED_WRITE_ROWS;
    }

    static boolean updates(Event event) {
        int type = event.type();
        return type == EventTypes.UPDATE_ROWS
                || type == EventTypes.UPDATE_ROWS_V1
                || type == EventTypes.COMPRESSED_UPDATE_ROWS;
    }

    /** Whether MariaDB has compressed its images. */
    static boolean isCompressed(Event event) {
        return event.type() >= EventTypes.COMPRESSED_WRITE_ROWS;
    }

    /** Its body from the count of columns on. */
    static Fields columns(Event event) {
        Fields in = event.body();
        in.take(Long.BYTES);
        if (event.type() >= EventTypes.WRITE_ROWS && event.type() <= EventTypes.DELETE_ROWS) {
            in.take(in.u16() - Short.BYTES);
        }
        return in;
    }
}
