package dev.tailrace.postgres.hold;

import dev.tailrace.postgres.connection.PostgresConnection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a {@link Glance}, or repeats the last one while no transaction has ended on the server. One thread uses it at a time. */
final class Glances {
    private record Occasion(String snapshot, List<Long> tables) {}

    private final String publication;
    private @Nullable Occasion occasion;
    private @Nullable Glance last;

    Glances(String publication) {
        this.publication = publication;
    }

    /** {@code snapshot} is the text of one that the server has just taken. */
    Glance at(PostgresConnection connection, String snapshot, List<Long> tables) throws SQLException {
        Occasion now = new Occasion(snapshot, tables);
        if (last == null || !now.equals(occasion)) {
            last = Glance.at(connection, publication, tables);
            occasion = now;
        }
        return last;
    }
}
