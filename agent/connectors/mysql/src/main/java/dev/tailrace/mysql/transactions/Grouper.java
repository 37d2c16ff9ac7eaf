package dev.tailrace.mysql.transactions;

import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.charsets.Charsets;
import dev.tailrace.mysql.events.Binlog;
import dev.tailrace.mysql.events.Event;
import dev.tailrace.mysql.events.EventTypes;
import dev.tailrace.mysql.events.Events;
import dev.tailrace.mysql.rows.Marks;
import dev.tailrace.mysql.rows.TableMap;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.mysql.values.Fields;
import dev.tailrace.mysql.values.MalformedException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds where groups begin and end, and which of their events are of interest: statements, marks, and the rows of wanted tables. */
final class Grouper {
    private final Predicate<TableName> wanted;
    private final Charsets charsets;
    private final BiConsumer<Group, Event> keep;

    /** Whether each table that the open group has mapped is wanted, by its id. */
    private final Map<Long, Boolean> mapped = new HashMap<>();

    private @Nullable Group open;
    private boolean begun;

    Grouper(Predicate<TableName> wanted, Charsets charsets, BiConsumer<Group, Event> keep) {
        this.wanted = wanted;
        this.charsets = charsets;
        this.keep = keep;
    }

    boolean isInGroup() {
        return open != null;
    }

    /** Takes the event that was last read, and returns the group that it ends, if any. */
    @Nullable
    Group accept(Event event, Events events) {
        Group ended;
        try {
            ended = step(event, events);
        } catch (MalformedException e) {
            throw Binlog.damaged(events.start(), "has an event of type " + event.type() + " that is malformed");
        }
        open = ended == null ? open : null;
        return ended;
    }

    private @Nullable Group step(Event event, Events events) {
        switch (event.type()) {
            case EventTypes.GTID, EventTypes.ANONYMOUS_GTID, EventTypes.TAGGED_GTID, EventTypes.MARIADB_GTID -> {
                // A group that is still open was cut short by a crash, and never committed.
                open = new Group(GtidEvent.of(event), events.start());
                begun = open.opening().begins();
                mapped.clear();
            }
            case EventTypes.PREVIOUS_GTIDS, EventTypes.GTID_LIST -> open = null;
            case EventTypes.TABLE_MAP -> {
                group().date(event);
                boolean isWanted = wanted.test(TableMap.name(event)) || Marks.isMap(event);
                mapped.put(TableMap.id(event), isWanted);
                keepIf(isWanted, event);
            }
            case EventTypes.WRITE_ROWS,
                    EventTypes.UPDATE_ROWS,
                    EventTypes.DELETE_ROWS,
                    EventTypes.PARTIAL_UPDATE_ROWS,
                    EventTypes.WRITE_ROWS_V1,
                    EventTypes.UPDATE_ROWS_V1,
                    EventTypes.DELETE_ROWS_V1,
                    EventTypes.COMPRESSED_WRITE_ROWS,
                    EventTypes.COMPRESSED_UPDATE_ROWS,
                    EventTypes.COMPRESSED_DELETE_ROWS ->
                // One with no map is for the decoder to refuse.
                keepIf(mapped.getOrDefault(TableMap.id(event), true), event);
            case EventTypes.QUERY, EventTypes.COMPRESSED_QUERY, EventTypes.EXECUTE_LOAD_QUERY -> {
                return statement(event);
            }
            case EventTypes.XID -> {
                return group();
            }
            case EventTypes.XA_PREPARE -> {
                return prepare(event.body());
            }
            case EventTypes.INCIDENT ->
                throw PipelineFault.LOG_GAP.exception(
                        "The server wrote at " + events.start() + " that changes are missing from its binlog.");
            case EventTypes.FORMAT_DESCRIPTION,
                    EventTypes.ROTATE,
                    EventTypes.STOP,
                    EventTypes.HEARTBEAT,
                    EventTypes.HEARTBEAT_V2,
                    EventTypes.BINLOG_CHECKPOINT,
                    EventTypes.START_ENCRYPTION,
                    EventTypes.ROWS_QUERY,
                    EventTypes.ANNOTATE_ROWS,
                    EventTypes.INTVAR,
                    EventTypes.RAND,
                    EventTypes.USER_VAR,
                    EventTypes.BEGIN_LOAD_QUERY,
                    EventTypes.APPEND_BLOCK,
                    EventTypes.DELETE_FILE,
                    EventTypes.TRANSACTION_CONTEXT,
                    EventTypes.VIEW_CHANGE -> {}
            default -> {
                if (!event.isIgnorable()) {
                    throw PipelineFault.LOG_RECORD_UNKNOWN.exception("The binlog at " + events.start()
                            + " has an event of the unknown type " + event.type() + ".");
                }
            }
        }
        return null;
    }

    /** The server writes the statements that steer a transaction itself, so their spelling is fixed. */
    private @Nullable Group statement(Event event) {
        LoggedStatement statement = LoggedStatement.of(event, charsets);
        String sql = statement.sql();
        Group group = group();
        group.date(event);
        if (sql.equals("BEGIN") || sql.startsWith("XA START ")) {
            begun = true;
        } else if (sql.equals("COMMIT")) {
            return group;
        } else if (sql.equals("ROLLBACK")) {
            return group.end(Group.Outcome.ROLLED_BACK, "");
        } else if (sql.startsWith("SAVEPOINT ")) {
            group.savepoint(statement.savepoint());
        } else if (sql.startsWith("ROLLBACK TO ")) {
            group.rollBackTo(statement.savepoint());
        } else if (sql.startsWith("XA COMMIT ")) {
            return group.end(Group.Outcome.XA_COMMITTED, sql.substring("XA COMMIT ".length()));
        } else if (sql.startsWith("XA ROLLBACK ")) {
            return group.end(Group.Outcome.XA_ROLLED_BACK, sql.substring("XA ROLLBACK ".length()));
        } else if (!sql.startsWith("XA END ")) {
            keep.accept(group, event);
            // CREATE TABLE ... SELECT begins a transaction for its rows.
            begun |= sql.startsWith("CREATE TABLE ") && sql.endsWith(" START TRANSACTION");
            return begun ? null : group;
        }
        return null;
    }

    /** Whether it commits in one phase, the format, the lengths of the id's two parts, and those. */
    private Group prepare(Fields in) {
        boolean onePhase = in.u8() != 0;
        long format = in.u32();
        long globalLength = in.u32();
        long branchLength = in.u32();
        String xid = Prepared.xid(in.copy(globalLength), in.copy(branchLength), format);
        return onePhase ? group() : group().end(Group.Outcome.PREPARED, xid);
    }

    private void keepIf(boolean isWanted, Event event) {
        if (isWanted) {
            keep.accept(group(), event);
        }
    }

    private Group group() {
        if (open == null) {
            throw new MalformedException();
        }
        return open;
    }
}
