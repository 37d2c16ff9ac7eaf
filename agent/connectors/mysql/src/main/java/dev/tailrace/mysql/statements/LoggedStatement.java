package dev.tailrace.mysql.statements;

import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.events.Deflated;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.values.Fields;
import java.util.Locale;

/**
 * A statement, and the state of its session that reading it depends on.
 *
 * @param database the session's default, or empty
 * @param sql may hold values and passwords, so it goes into no message
 */
public record LoggedStatement(String database, String sql, SessionState session) {
    private static final int LOAD_HEADER_BYTES = 13;

    /** What a statement does shows in its beginning, unless it is DDL, which is never as long as this. */
    private static final int MAX_BYTES = 4 << 20;

    /**
     * Reads an event. One that tells of a statement which has not taken effect has no text.
     *
     * <pre>
     * thread: u32 | seconds: u32 | length of the database: u8 | error: u16 | length of the state: u16 | state | database | 0 | text
     * </pre>
     */
    public static LoggedStatement of(Event event, Charsets charsets) {
        Fields in = event.body();
        in.take(2 * Integer.BYTES);
        int databaseLength = in.u8();
        in.take(Short.BYTES);
        int stateLength = in.u16();
        in.take(event.type() == EventTypes.EXECUTE_LOAD_QUERY ? LOAD_HEADER_BYTES : 0);
        StatusVariables state = new StatusVariables(in.slice(stateLength), event.mariaDb());
        String database = in.text(databaseLength);
        in.take(1);
        SessionState session = state.session();
        Fields text = event.type() == EventTypes.COMPRESSED_QUERY ? Deflated.start(in, MAX_BYTES) : in;
        return new LoggedStatement(
                database,
                state.tookEffect()
                        ? charsets.lenient(session.clientCharset(), text.copy(Math.min(MAX_BYTES, text.remaining())))
                        : "",
                session);
    }

    /** The name in {@code SAVEPOINT name} or {@code ROLLBACK TO name}, in lower case. */
    public String savepoint() {
        Tokens tokens = Tokens.of(this);
        if (!tokens.accept("SAVEPOINT")) {
            tokens.accept("ROLLBACK", "TO");
        }
        return tokens.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return "a statement in " + database;
    }
}
