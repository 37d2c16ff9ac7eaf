package dev.tailrace.mysql.statements;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.values.Fields;
import java.util.Objects;

/** The state that is logged before a statement. Each part is a code and a value whose length only the code tells. */
final class StatusVariables {
    private static final int FLAGS = 0;
    private static final int SQL_MODE = 1;
    private static final int AUTO_INCREMENT = 3;
    private static final int CHARSETS = 4;
    private static final int TIME_ZONE = 5;
    private static final int CATALOG = 6;
    private static final int LOCALE = 7;
    private static final int DATABASE_CHARSET = 8;
    private static final int UPDATED_TABLES = 9;
    private static final int WRITTEN_BYTES = 10;
    private static final int INVOKER = 11;
    private static final int DATABASES = 12;
    private static final int MICROSECONDS = 13;
    private static final int EXPLICIT_TIMESTAMPS = 16;
    private static final int MARIADB_MICROSECONDS = 128;
    private static final int MARIADB_XID = 129;
    private static final int MARIADB_PHASE = 130;

    private static final int TOO_MANY_DATABASES = 254;
    private static final long MARIADB_EXPLICIT_TIMESTAMPS = 1L << 24;

    /** Under {@code binlog_alter_two_phase} an ALTER is logged when it starts, and again when it commits or is rolled back. */
    private static final int STARTED_OR_ROLLED_BACK = 2 | 8;

    private final boolean mariaDb;
    private long mode;
    private String client = "utf8mb4";
    private String connection = "utf8mb4";
    private String timeZone = "";
    private boolean explicitTimestamps;
    private boolean tookEffect = true;

    StatusVariables(Fields in, boolean mariaDb) {
        this.mariaDb = mariaDb;
        // MySQL logs it only where it has a bearing.
        explicitTimestamps = !mariaDb;
        while (in.remaining() > 0) {
            read(in);
        }
    }

    SessionState session() {
        return new SessionState(mariaDb, mode, client, connection, timeZone, explicitTimestamps);
    }

    boolean tookEffect() {
        return tookEffect;
    }

    private void read(Fields in) {
        switch (in.u8()) {
            case FLAGS -> explicitTimestamps |= (in.u32() & MARIADB_EXPLICIT_TIMESTAMPS) != 0;
            case SQL_MODE -> mode = in.number(Long.BYTES);
            case CHARSETS -> {
                client = Objects.requireNonNullElse(Collations.charset(in.u16()), client);
                connection = Objects.requireNonNullElse(Collations.charset(in.u16()), Collations.BINARY);
                in.take(Short.BYTES);
            }
            case TIME_ZONE -> timeZone = in.text(in.u8());
            case EXPLICIT_TIMESTAMPS -> explicitTimestamps = in.u8() != 0;
            case MARIADB_PHASE -> {
                tookEffect = (in.u8() & STARTED_OR_ROLLED_BACK) == 0;
                in.take(in.remaining());
            }
            case CATALOG -> in.take(in.u8());
            case INVOKER -> {
                in.take(in.u8());
                in.take(in.u8());
            }
            case DATABASES -> {
                int count = in.u8();
                for (int left = count == TOO_MANY_DATABASES ? 0 : count; left > 0; ) {
                    left -= in.u8() == 0 ? 1 : 0;
                }
            }
            case LOCALE, DATABASE_CHARSET -> in.take(Short.BYTES);
            case MICROSECONDS, MARIADB_MICROSECONDS -> in.take(3);
            case AUTO_INCREMENT, WRITTEN_BYTES -> in.take(Integer.BYTES);
            case UPDATED_TABLES, MARIADB_XID -> in.take(Long.BYTES);
            default -> in.take(in.remaining());
        }
    }
}
