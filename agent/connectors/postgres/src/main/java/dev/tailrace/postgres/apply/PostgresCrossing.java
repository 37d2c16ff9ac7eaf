package dev.tailrace.postgres.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.connectors.jdbc.Crossings;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.log.Marks;
import dev.tailrace.postgres.wire.Command;
import dev.tailrace.postgres.wire.Conversation;
import dev.tailrace.postgres.wire.Outbox;
import dev.tailrace.postgres.wire.Parameters;
import dev.tailrace.postgres.wire.Slice;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.target.Crossing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Marks as logical messages, and the rest in tables beside the ledger's. Writes are sent ahead, in order with those of rows. */
final class PostgresCrossing implements Crossing {
    private static final String DOING = "keeping track of both directions";
    private static final int KEYS_AT_ONCE = 10_000;
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}");

    private static final long BYTEA = 17;
    private static final long BIGINT = 20;
    private static final long TEXT = 25;

    private static final Command MARK =
            new Command("SELECT pg_logical_emit_message(true, '" + Marks.PREFIX + "', $1::text)", "marking the log");

    private static final Command NOTE = new Command("SELECT note FROM tailrace.notes WHERE pipeline = $1", DOING);
    private static final Command KEEP = new Command(
            "INSERT INTO tailrace.notes VALUES ($1, $2) ON CONFLICT (pipeline) DO UPDATE SET note = excluded.note",
            DOING);

    private static final Command PUT = new Command("""
            INSERT INTO tailrace.versions (pipeline, key, position, commit_micros, change)
            SELECT $1::text, unnest($2::bytea[]), unnest($3::bytea[]), unnest($4::bigint[]), unnest($5::text[])
            ON CONFLICT (key, pipeline)
            DO UPDATE SET position = excluded.position, commit_micros = excluded.commit_micros, change = excluded.change
            """, DOING);
    private static final Command FIND = new Command(
            "SELECT key, position, commit_micros, change FROM tailrace.versions WHERE key = ANY ($2::bytea[]) AND pipeline = $1",
            DOING);
    private static final Command FORGET_ALL = new Command("DELETE FROM tailrace.versions WHERE pipeline = $1", DOING);
    private static final Command FORGET =
            new Command("DELETE FROM tailrace.versions WHERE pipeline = $1 AND position <= $2::bytea", DOING);

    private static final Command RECORD = new Command("""
            INSERT INTO tailrace.conflicts (
                pipeline, table_schema, table_name, row_key, incoming_change, incoming_at, local_change, local_at, winner, incoming_row)
            VALUES ($1, $2, $3, $4, $5, $6::text::timestamptz, $7, $8::text::timestamptz, $9, nullif($10::text, ''))
            """, "recording a conflict");

    private final Transaction transaction;
    private final String pipeline;

    /** Whether the database is known to hold every character. */
    private boolean unicode;

    PostgresCrossing(Transaction transaction, Tenure tenure) {
        this.transaction = transaction;
        pipeline = tenure.pipelineId();
    }

    @Override
    public void prepare() {
        unicode = transaction.in().jdbc("creating the tables for both directions", connection -> {
            LedgerSchema.ensureCrossing(connection);
            return Sql.one(connection, "SHOW server_encoding", row -> row.getString(1))
                    .equals("UTF8");
        });
        transaction.commit();
    }

    @Override
    public void mark(String text) {
        transaction.in().send(MARK, Parameters.of(text), 1);
    }

    @Override
    public void settle() {
        transaction.inIfOpen().settle();
    }

    @Override
    public Optional<String> note() {
        List<String> notes = new ArrayList<>();
        transaction.inIfOpen().query(NOTE, Parameters.of(pipeline), "tailrace.notes", row -> notes.add(text(row, 0)));
        return notes.stream().findFirst();
    }

    @Override
    public void keep(String note) {
        transaction.in().send(KEEP, Parameters.of(pipeline, note), 1);
    }

    @Override
    public void put(List<Version> versions) {
        for (List<Version> some : Crossings.inPieces(versions, KEYS_AT_ONCE)) {
            Parameters parameters = out -> {
                out.putShort(5).putText(pipeline);
                array(BYTEA, some, version -> Crossings.bytes(version.key()), out);
                array(BYTEA, some, version -> version.position().bytes(), out);
                array(
                        BIGINT,
                        some,
                        version -> ByteBuffer.allocate(Long.BYTES)
                                .putLong(version.commitMicros())
                                .array(),
                        out);
                array(TEXT, some, version -> Crossings.word(version.write()).getBytes(UTF_8), out);
            };
            transaction.in().send(PUT, parameters, some.size());
        }
    }

    @Override
    public List<Version> versions(List<ByteBuffer> keys) {
        List<Version> found = new ArrayList<>();
        for (List<ByteBuffer> some : Crossings.inPieces(Crossings.ordered(keys), KEYS_AT_ONCE)) {
            transaction
                    .inIfOpen()
                    .query(
                            FIND,
                            out -> array(
                                    BYTEA,
                                    some,
                                    Crossings::bytes,
                                    out.putShort(2).putText(pipeline)),
                            "tailrace.versions",
                            row -> found.add(version(row)));
        }
        return found;
    }

    /** It is planned each time, since a plan that was made for an empty table may read all of a full one. */
    @Override
    public void forget(@Nullable Position through) {
        if (through == null) {
            transaction.in().sendOnce(FORGET_ALL, Parameters.of(pipeline), Conversation.ANY);
            return;
        }
        byte[] bytes = through.bytes();
        transaction
                .in()
                .sendOnce(
                        FORGET,
                        out -> out.putShort(2)
                                .putText(pipeline)
                                .putInt(bytes.length)
                                .put(bytes, 0, bytes.length),
                        Conversation.ANY);
    }

    @Override
    public void record(List<Conflict> conflicts) {
        for (Conflict conflict : conflicts) {
            String row = conflict.row();
            Parameters parameters = Parameters.of(
                    conflict.pipeline(),
                    conflict.table().schema(),
                    conflict.table().name(),
                    storable(Crossings.cut(conflict.key())),
                    Crossings.word(conflict.incoming()),
                    conflict.incomingAt().toString(),
                    Crossings.word(conflict.local()),
                    conflict.localAt().toString(),
                    Crossings.winner(conflict),
                    row == null || row.length() > Crossings.MAX_ROW_CHARACTERS ? "" : storable(row));
            transaction.in().send(RECORD, parameters, 1);
        }
    }

    @Override
    public String conflictsTable() {
        return "tailrace.conflicts";
    }

    /** A change that lost may have characters that the database's encoding lacks. */
    private String storable(String json) {
        return unicode
                ? json
                : NOT_ASCII
                        .matcher(json)
                        .replaceAll(found -> found.group()
                                .chars()
                                .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                                .collect(joining()));
    }

    private static Version version(Row row) {
        return new Version(
                ByteBuffer.wrap(
                        Arrays.copyOfRange(row.bytes(), row.valueOffset(0), row.valueOffset(0) + row.valueLength(0))),
                Position.of(row.bytes(), row.valueOffset(1), row.valueLength(1)),
                Bytes.getLong(row.bytes(), row.valueOffset(2)),
                Crossings.write(text(row, 3)));
    }

    private static String text(Row row, int column) {
        return new String(row.bytes(), row.valueOffset(column), row.valueLength(column), UTF_8);
    }

    /** Appends one parameter, in the form that {@link Slice} describes. */
    private static <T> void array(long elementOid, List<T> items, Function<T, byte[]> value, Outbox out) {
        Bytes array = new Bytes(0)
                .putInt(1)
                .putInt(0)
                .putInt((int) elementOid)
                .putInt(items.size())
                .putInt(1);
        for (T item : items) {
            byte[] bytes = value.apply(item);
            array.putInt(bytes.length).put(bytes, 0, bytes.length);
        }
        out.putInt(array.size()).put(array.array(), 0, array.size());
    }
}
