package dev.tailrace.mysql.transactions;

import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.positions.Gtid;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.spi.changes.Bytes;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The event that opens a group.
 *
 * @param gtid absent where the server has GTIDs off
 * @param commitMicros MariaDB gives whole seconds
 * @param firstMicros when it committed on the server that first wrote it
 * @param begins whether it stands for a BEGIN as well, as MariaDB's does
 */
record GtidEvent(@Nullable Gtid gtid, long commitMicros, long firstMicros, boolean begins) {
    private static final int STANDALONE = 0x01;
    private static final int UUID_BYTES = 16;

    /** The numbers of a tagged event's fields. */
    private static final int UUID_FIELD = 1;

    private static final int NUMBER_FIELD = 2;
    private static final int TAG_FIELD = 3;
    private static final int COMMIT_TIME_FIELD = 6;
    private static final int FIRST_COMMIT_TIME_FIELD = 7;

    /** Says that a time of the first commit follows the commit time. */
    private static final long REPLICATED = 1L << 55;

    static boolean is(Event event) {
        return switch (event.type()) {
            case EventTypes.GTID, EventTypes.ANONYMOUS_GTID, EventTypes.TAGGED_GTID, EventTypes.MARIADB_GTID -> true;
            default -> false;
        };
    }

    static GtidEvent of(Event event) {
        return switch (event.type()) {
            case EventTypes.MARIADB_GTID -> mariaDb(event);
            case EventTypes.TAGGED_GTID -> tagged(event.body());
            default -> plain(event);
        };
    }

    /** Flags, UUID, number, 17 bytes for replicas that apply in parallel, and 55 bits of commit time. */
    private static GtidEvent plain(Event event) {
        Fields in = event.body();
        in.take(1);
        String server = uuid(in.bytes(), in.take(UUID_BYTES));
        long number = in.number(Long.BYTES);
        in.take(17);
        long time = in.remaining() == 0 ? TimeUnit.SECONDS.toMicros(event.seconds()) : in.number(7);
        long micros = time & (REPLICATED - 1);
        Gtid gtid = event.type() == EventTypes.GTID ? new Gtid(server, number) : null;
        return new GtidEvent(gtid, micros, time == micros ? micros : in.number(7), false);
    }

    private static GtidEvent mariaDb(Event event) {
        Fields in = event.body();
        long number = in.number(Long.BYTES);
        Gtid gtid = new Gtid(in.u32() + "-" + event.serverId(), number);
        long micros = TimeUnit.SECONDS.toMicros(event.seconds());
        return new GtidEvent(gtid, micros, micros, (in.u8() & STANDALONE) == 0);
    }

    /** A version, a size and the last field that must be understood; then each field behind its number. A signed one is doubled. */
    private static GtidEvent tagged(Fields in) {
        for (int skipped = 0; skipped < 3; skipped++) {
            varying(in);
        }
        byte[] server = new byte[UUID_BYTES];
        long number = 0;
        String tag = "";
        for (long field = varying(in); field != COMMIT_TIME_FIELD; field = varying(in)) {
            if (field == UUID_FIELD) {
                for (int index = 0; index < UUID_BYTES; index++) {
                    server[index] = (byte) varying(in);
                }
            } else if (field == NUMBER_FIELD) {
                number = varying(in) >>> 1;
            } else if (field == TAG_FIELD) {
                tag = in.text(varying(in));
            } else {
                varying(in);
            }
        }
        long micros = varying(in);
        long firstMicros = in.remaining() > 0 && varying(in) == FIRST_COMMIT_TIME_FIELD ? varying(in) : micros;
        return new GtidEvent(
                new Gtid(uuid(server, 0) + (tag.isEmpty() ? "" : ":" + tag), number), micros, firstMicros, false);
    }

    /** The ones at the bottom of the first byte count the bytes that follow it. */
    private static long varying(Fields in) {
        int first = in.u8();
        int following = Integer.numberOfTrailingZeros(~first);
        long rest = in.number(following);
        return following == Long.BYTES ? rest : (rest << (7 - following)) | (first >> (following + 1));
    }

    private static String uuid(byte[] bytes, int offset) {
        return new UUID(Bytes.getLong(bytes, offset), Bytes.getLong(bytes, offset + Long.BYTES)).toString();
    }
}
