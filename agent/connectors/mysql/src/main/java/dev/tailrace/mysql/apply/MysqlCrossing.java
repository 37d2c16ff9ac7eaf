package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.connectors.jdbc.Crossings;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.rows.Marks;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.target.Crossing;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Marks, notes, versions and conflicts, in tables beside the ledger's. Each write has been done when its call returns. */
final class MysqlCrossing implements Crossing {
    private static final String DOING = "keeping track of both directions";
    private static final String MARKING = "marking the log";
    private static final int STATEMENT_BYTES = 512 << 10;

    /** From 1,000 on, MariaDB turns a list into a table, and may read all versions to join it. */
    private static final int KEYS_AT_ONCE = 999;

    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final String PUT =
            "REPLACE INTO tailrace_versions (pipeline, `key`, position, commit_micros, `change`) VALUES ";
    private static final String RECORD = """
            INSERT INTO tailrace_conflicts (recorded_at, pipeline, table_schema, table_name, row_key, \
            incoming_change, incoming_at, local_change, local_at, winner, incoming_row) VALUES\s""";

    private final Conversation conversation;
    private final String pipeline;
    private final String database;
    private boolean prepared;

    MysqlCrossing(Conversation conversation, Tenure tenure, String database) {
        this.conversation = conversation;
        this.database = database;
        pipeline = Sql.literal(tenure.pipelineId());
    }

    @Override
    public void prepare() {
        conversation.jdbc("creating the tables for both directions", connection -> {
            LedgerTables.ensureCrossing(connection);
            return true;
        });
        prepared = true;
    }

    /**
     * Whether its session writes for one of two directions. That puts and deletes rows without knowing if they are there, so it must
     * not take a key that only a collation makes equal for its own.
     */
    boolean isPrepared() {
        return prepared;
    }

    /** A scan would wait at the rows of other sessions, and only a join takes a hint. */
    @Override
    public void mark(String text) {
        conversation.write(
                new Command("INSERT INTO " + Marks.TABLE + " VALUES (CONNECTION_ID(), ?)")
                        .bind(ByteBuffer.wrap(text.getBytes(US_ASCII))),
                MARKING);
        conversation.write(
                new Command("DELETE own FROM " + Marks.TABLE
                        + " AS own FORCE INDEX (PRIMARY) WHERE session = CONNECTION_ID()"),
                MARKING);
    }

    @Override
    public void settle() {}

    @Override
    public Optional<String> note() {
        return read("SELECT note FROM tailrace_notes WHERE pipeline = " + pipeline, row -> row.getString(1)).stream()
                .findFirst();
    }

    @Override
    public void keep(String note) {
        write("REPLACE INTO tailrace_notes VALUES (" + pipeline + ", " + Sql.literal(note) + ")");
    }

    @Override
    public void put(List<Version> versions) {
        insert(
                PUT,
                versions.stream()
                        .sorted(Comparator.comparing(Version::key))
                        .map(version -> new Command("(" + pipeline + "," + hex(Crossings.bytes(version.key())) + ","
                                + hex(version.position().bytes()) + "," + version.commitMicros() + ",'"
                                + Crossings.word(version.write()) + "')")),
                DOING);
    }

    @Override
    public List<Version> versions(List<ByteBuffer> keys) {
        List<Version> found = new ArrayList<>();
        String start =
                "SELECT `key`, position, commit_micros, `change` FROM tailrace_versions FORCE INDEX (PRIMARY) WHERE pipeline = "
                        + pipeline + " AND `key` IN (";
        for (List<ByteBuffer> some : Crossings.inPieces(Crossings.ordered(keys), KEYS_AT_ONCE)) {
            found.addAll(read(
                    some.stream().map(key -> hex(Crossings.bytes(key))).collect(joining(",", start, ")")),
                    MysqlCrossing::version));
        }
        return found;
    }

    @Override
    public void forget(@Nullable Position through) {
        write("DELETE old FROM tailrace_versions AS old FORCE INDEX (by_position) WHERE pipeline = " + pipeline
                + (through == null ? "" : " AND position <= " + hex(through.bytes())));
    }

    @Override
    public void record(List<Conflict> conflicts) {
        insert(RECORD, conflicts.stream().map(this::values), "recording a conflict");
    }

    @Override
    public String conflictsTable() {
        return (database.matches("[A-Za-z_][A-Za-z0-9_]*") ? database : Sql.quote(database)) + ".tailrace_conflicts";
    }

    private Command values(Conflict conflict) {
        Command values = new Command(Stream.of(
                        conflict.pipeline(),
                        conflict.table().schema(),
                        conflict.table().name(),
                        Crossings.cut(conflict.key()),
                        Crossings.word(conflict.incoming()),
                        UTC.format(conflict.incomingAt()),
                        Crossings.word(conflict.local()),
                        UTC.format(conflict.localAt()),
                        Crossings.winner(conflict))
                .map(Sql::literal)
                .collect(joining(",", "(UTC_TIMESTAMP(6),", ",")));
        String text = conflict.row();
        if (text != null && text.length() <= Crossings.MAX_ROW_CHARACTERS) {
            Command row = new Command("CONVERT(? USING utf8mb4))").bind(ByteBuffer.wrap(text.getBytes(UTF_8)));
            if (RECORD.length() + values.bytes() + row.bytes() <= conversation.maxBytes()) {
                return values.add(row);
            }
        }
        return values.add("NULL)");
    }

    /** Writes rows in statements of a bounded size. */
    private void insert(String start, Stream<Command> rows, String doing) {
        Command statement = null;
        for (Iterator<Command> each = rows.iterator(); each.hasNext(); ) {
            Command row = each.next();
            if (statement != null
                    && statement.bytes() + row.bytes() >= Math.min(STATEMENT_BYTES, conversation.maxBytes())) {
                conversation.write(statement, doing);
                statement = null;
            }
            statement = (statement == null ? new Command(start) : statement.add(",")).add(row);
        }
        if (statement != null) {
            conversation.write(statement, doing);
        }
    }

    private void write(String sql) {
        conversation.write(new Command(sql), DOING);
    }

    private <T> List<T> read(String sql, SqlFunction<ResultSet, T> reader) {
        return conversation.jdbc(DOING, connection -> Sql.list(connection, sql, reader));
    }

    private static Version version(ResultSet row) throws SQLException {
        byte[] position = row.getBytes(2);
        return new Version(
                ByteBuffer.wrap(row.getBytes(1)),
                Position.of(position, 0, position.length),
                row.getLong(3),
                Crossings.write(row.getString(4)));
    }

    private static String hex(byte[] bytes) {
        return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
}
