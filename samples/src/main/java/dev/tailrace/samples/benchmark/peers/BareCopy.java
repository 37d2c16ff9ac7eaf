package dev.tailrace.samples.benchmark.peers;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.sql.SqlSession;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * Pipes a binary COPY of each table from one server into the other, in as many parts as there are cores. It checks nothing, holds no
 * log and cannot stream, so it is the limit for a load.
 */
public final class BareCopy implements Peer<PostgresDatabase> {
    private static final int PARTS = Runtime.getRuntime().availableProcessors();
    private static final int WRITE_BYTES = 64 << 10;

    private @Nullable PostgresDatabase source;
    private @Nullable PostgresDatabase target;

    @Override
    public String name() {
        return "copy";
    }

    @Override
    public void define(PostgresDatabase source, PostgresDatabase target) {
        this.source = source;
        this.target = target;
    }

    @Override
    public void load() {
        List<TableName> tables = requireNonNull(source).tables();
        IntStream.range(0, PARTS)
                .mapToObj(
                        part -> CompletableFuture.runAsync(() -> copy(tables, part), work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Override
    public void pause() {
        throw new UnsupportedOperationException("A copy has no stream.");
    }

    @Override
    public void resume() {
        pause();
    }

    @Override
    public void end() {}

    @Override
    public Map<String, ProcessHandle> processes() {
        return Map.of();
    }

    private void copy(List<TableName> tables, int part) {
        try (SqlSession from = requireNonNull(source).session();
                SqlSession to = requireNonNull(target).session()) {
            for (TableName name : tables) {
                String table = PostgresDatabase.quote(name);
                long pages = from.number("SELECT pg_relation_size(" + PostgresDatabase.literal(table)
                        + ") / current_setting('block_size')::int");
                pipe(
                        copying(from)
                                .copyOut(
                                        "COPY (SELECT * FROM %s WHERE ctid >= '(%d,0)' AND ctid < '(%d,0)') TO STDOUT BINARY"
                                                .formatted(table, pages * part / PARTS, pages * (part + 1) / PARTS)),
                        copying(to).copyIn("COPY " + table + " FROM STDIN BINARY"));
            }
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("The bare copy failed.", e);
        }
    }

    private static CopyManager copying(SqlSession session) throws SQLException {
        return session.connection().unwrap(PGConnection.class).getCopyAPI();
    }

    private static void pipe(CopyOut from, CopyIn to) throws SQLException, IOException {
        try (OutputStream out = new PGCopyOutputStream(to, WRITE_BYTES)) {
            for (byte[] row = from.readFromCopy(); row != null; row = from.readFromCopy()) {
                out.write(row);
            }
        }
    }
}
