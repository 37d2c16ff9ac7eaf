package dev.tailrace.postgres.apply;

import dev.tailrace.postgres.wire.Command;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.postgres.wire.Parameters;

/** A temporary table through which sets of rows reach their tables. It is empty between uses. */
final class Stage {
    /** Nothing vacuums a temporary table, and TRUNCATE is slow beside a small set; so dead rows may gather up to this size. */
    private static final long TRUNCATE_AFTER_BYTES = 256 * 1024;

    private static final int ROW_OVERHEAD_BYTES = 32;

    private final String name;
    private long deadBytes;

    Stage(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    void count(long rowBytes) {
        deadBytes += rowBytes + ROW_OVERHEAD_BYTES;
    }

    void clear(Conversation conversation, String doing) {
        if (deadBytes > TRUNCATE_AFTER_BYTES) {
            deadBytes = 0;
            conversation.sendOnce("TRUNCATE " + name, doing);
        } else {
            conversation.send(new Command("DELETE FROM " + name, doing), Parameters.NONE, Conversation.ANY);
        }
    }
}
