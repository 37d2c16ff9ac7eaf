package dev.tailrace.postgres.hold;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.Wording;
import dev.tailrace.postgres.catalog.Relation;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells whether rows left a partitioned table, or came into it, with a whole partition. */
final class Partitions {
    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final String NO_SUCH_TABLE = "42P01";

    /** ATTACH PARTITION writes the catalog row of every column, while those of the system columns stay as they were created. */
    private static final String CREATED_AS_PARTITION = """
            SELECT EXISTS (SELECT FROM pg_attribute a JOIN pg_attribute s ON s.attrelid = a.attrelid AND s.attnum = -1
                           WHERE a.attrelid = ?::int8::oid AND a.attnum > 0 AND NOT a.attisdropped
                             AND a.xmin = s.xmin AND a.cmin = s.cmin)
            """;

    /** Rows that came with a partition are at the start of its file. The age of a very old row has wrapped below zero. */
    private static final String FIRST_ROWS = """
            SELECT count(*) > 0, coalesce(bool_or(age(r.xmin) > age(i.xmin) OR age(r.xmin) < 0
                                      OR (r.xmin = i.xmin AND r.cmin::text::int8 < i.cmin::text::int8)), false)
            FROM (SELECT xmin, cmin FROM ONLY %s LIMIT 1000) r, pg_inherits i WHERE i.inhrelid = ?::int8::oid
            """;

    private final PostgresConnection connection;
    private final Findings findings;

    Partitions(PostgresConnection connection, Findings findings) {
        this.connection = connection;
        this.findings = findings;
    }

    /** Gives the state without the new partitions that could not be read just now, so that they are new next time too. */
    TableState judge(Relation table, TableState before, TableState now) throws SQLException {
        List<String> gone = new ArrayList<>();
        before.parts().forEach((oid, part) -> {
            TableState.Part current = now.parts().get(oid);
            if (current == null || current.link() != part.link()) {
                gone.add(part.name());
            }
        });
        if (!gone.isEmpty()) {
            findings.changedUnlogged(
                    table.name(),
                    "Table " + table.name() + " had " + Wording.named("partition", gone) + " detached or dropped.");
        }
        Map<Long, TableState.Part> judged = new LinkedHashMap<>(now.parts());
        for (Relation leaf : table.leaves()) {
            List<Long> newLinks = newLinks(leaf.oid(), before, now);
            if (!newLinks.isEmpty()
                    && requireNonNull(now.parts().get(leaf.oid())).file() != leaf.oid()
                    && isCreatedAsPartition(leaf.oid())) {
                findings.doubt(
                        table.name(),
                        "Partition " + leaf.name() + " of table " + table.name()
                                + " is new, and has been truncated or rewritten already.");
            }
            if (!judgeNew(table, leaf, newLinks)) {
                newLinks.forEach(judged::remove);
            }
        }
        return new TableState(now.membership(), judged, now.columns());
    }

    /** A partition and its ancestors, as far up as they are new. */
    private static List<Long> newLinks(long leaf, TableState before, TableState now) {
        return Stream.iterate(
                        leaf,
                        oid -> now.parts().containsKey(oid) && !before.parts().containsKey(oid),
                        oid -> requireNonNull(now.parts().get(oid)).parent())
                .toList();
    }

    private boolean isCreatedAsPartition(long oid) throws SQLException {
        return Sql.one(connection, CREATED_AS_PARTITION, row -> row.getBoolean(1), oid);
    }

    private boolean judgeNew(Relation table, Relation leaf, List<Long> newLinks) throws SQLException {
        for (long link : newLinks) {
            if (isCreatedAsPartition(link)) {
                continue;
            }
            String attached = "Partition " + leaf.name() + " was attached to table " + table.name();
            if (leaf.rowSecurity()
                    || !leaf.access().schemaUsable()
                    || leaf.access().lacking().contains("SELECT")) {
                findings.doubt(table.name(), attached + ", and may not be read to see whether it brought rows.");
                return true;
            }
            try {
                judgeRows(table.name(), leaf, link, attached);
            } catch (SQLException e) {
                if (LOCK_NOT_AVAILABLE.equals(e.getSQLState()) || NO_SUCH_TABLE.equals(e.getSQLState())) {
                    return false;
                }
                throw e;
            }
        }
        return true;
    }

    /** Transaction ids are in the order of first writes, not of commits, so a younger row may still have come before. */
    private void judgeRows(TableName table, Relation leaf, long link, String attached) throws SQLException {
        record Rows(boolean any, boolean older) {}
        Rows rows = Sql.one(
                connection,
                FIRST_ROWS.formatted(Sql.quote(leaf.name())),
                row -> new Rows(row.getBoolean(1), row.getBoolean(2)),
                link);
        if (rows.older()) {
            findings.changedUnlogged(table, attached + " with rows in it.");
        } else if (rows.any()) {
            findings.doubt(
                    table, attached + ". Its rows seem to have been written since; any that it brought are missing.");
        }
    }
}
