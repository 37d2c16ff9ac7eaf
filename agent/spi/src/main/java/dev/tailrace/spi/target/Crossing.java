package dev.tailrace.spi.target;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.changes.Position;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a database keeps while two pipelines run through it in opposite directions. It belongs to one session, and what it writes
 * commits with that session's rows. The notes and the versions are those of the session's {@link Tenure#pipelineId}.
 */
public interface Crossing {
    /** The length of a {@link Version#key}. */
    int KEY_BYTES = 16;

    int MAX_MARK_CHARACTERS = 60_000;

    /** Creates what is missing of its tables, and commits. It is called after a claim, with nothing else to commit. */
    void prepare();

    /**
     * Puts a mark into the database's log, which every stream of that database gives as {@link ChangeSink#mark} at this place in the
     * transaction. It waits for no other session, leaves no row, and makes the commit one that a stream sees at once.
     *
     * @param text ASCII, of at most {@link #MAX_MARK_CHARACTERS}
     */
    void mark(String text);

    /** Returns once the server has done all of the session's writes so far, and so holds their locks. */
    void settle();

    /** The last that was kept. */
    Optional<String> note();

    void keep(String note);

    /** Each replaces any that has its key. The keys are distinct. */
    void put(List<Version> versions);

    /** Those that there are of any number of keys, in no order. */
    List<Version> versions(List<ByteBuffer> keys);

    /** Deletes the versions up to and with a position, or all of them for null. */
    void forget(@Nullable Position through);

    /** Adds to the table that the database's users read. Nothing deletes from that. */
    void record(List<Conflict> conflicts);

    /** The name of that table, as a user would write it in a query. */
    String conflictsTable();

    /**
     * The last write to one key by the database's own users.
     *
     * @param key a digest of table and key. Nobody moves the buffer's position or limit
     * @param position after the end of the transaction before its own, and not after the end of its own. It has no witness
     * @param commitMicros since 1970
     */
    record Version(ByteBuffer key, Position position, long commitMicros, Write write) {}

    enum Write {
        INSERT,
        UPDATE,
        DELETE
    }

    /**
     * A change that met a write of the database's own users.
     *
     * @param pipeline the name of the one that brought the change
     * @param table its name here
     * @param key as JSON
     * @param applied whether the change stood, and not that write
     * @param row of the change, as JSON; absent for a delete
     */
    record Conflict(
            String pipeline,
            TableName table,
            String key,
            Write incoming,
            Instant incomingAt,
            Write local,
            Instant localAt,
            boolean applied,
            @Nullable String row) {}
}
