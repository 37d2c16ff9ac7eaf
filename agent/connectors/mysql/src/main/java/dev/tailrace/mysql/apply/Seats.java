package dev.tailrace.mysql.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.mysql.connection.Sql;
import java.sql.SQLException;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * How one pipeline's sessions on a database find each other: each holds one of a row of named locks. A session that lost its
 * agent keeps its row locks for as long as the server takes to notice, so a claim ends all the others.
 */
final class Seats {
    /** More than a pipeline ever has open. A session that finds none free works all the same. */
    private static final int COUNT = 128;

    /** The session has ended meanwhile, or is another user's. */
    private static final Set<Integer> OUT_OF_REACH = Set.of(1094, 1095);

    private final String database;
    private final String prefix;

    /** A lock's name is the whole server's, and has 64 characters at most. */
    Seats(String pipelineId, String database) {
        this.database = database;
        prefix = "tailrace." + UUID.nameUUIDFromBytes((pipelineId + database).getBytes(UTF_8)) + ".";
    }

    /** Another pipeline's, on the same database. */
    Seats of(String pipelineId) {
        return new Seats(pipelineId, database);
    }

    void take(MysqlConnection connection) throws SQLException {
        int seat = 0;
        while (seat < COUNT && !Sql.one(connection, "SELECT GET_LOCK(?, 0)", row -> row.getBoolean(1), prefix + seat)) {
            seat++;
        }
    }

    void endOthers(MysqlConnection connection) throws SQLException {
        String holders = IntStream.range(0, COUNT)
                .mapToObj(seat -> "SELECT IS_USED_LOCK(" + Sql.literal(prefix + seat) + ") AS id")
                .collect(joining(" UNION ALL ", "SELECT id FROM (", ") AS seats WHERE id <> CONNECTION_ID()"));
        for (long id : Sql.list(connection, holders, row -> row.getLong(1))) {
            try {
                Sql.execute(connection, "KILL " + id);
            } catch (SQLException e) {
                if (!OUT_OF_REACH.contains(e.getErrorCode())) {
                    throw e;
                }
            }
        }
    }
}
