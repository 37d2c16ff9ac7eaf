package dev.tailrace.postgres.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.connection.PostgresConnection;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.spi.cutover.Counter;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads and moves sequences. */
final class Counters {
    /** Sequences to a query, each of which locks them until it ends. */
    private static final int BATCH = 50;

    private static final Pattern ONLY_NEXTVAL =
            Pattern.compile("\\(?nextval\\('(?:[^']|'')*+'::regclass\\)(?:\\)::(?:smallint|integer|numeric))?");

    /** Through any domains. */
    private static final String IS_NUMBER = """
            SELECT typcategory = 'N' FROM pg_attribute JOIN pg_type y ON y.oid = atttypid WHERE attrelid = ?::regclass AND attname = ?""";

    private Counters() {}

    static List<Counter> read(PostgresConnection connection, List<TableName> names) throws SQLException {
        Map<Long, List<Counter.Numbered>> columns = new HashMap<>();
        for (Part.Default part :
                Parts.defaults(connection, PostgresSurvey.oids(PostgresSurvey.tables(connection, names)))) {
            boolean plain = part.expression() == null
                    || ONLY_NEXTVAL.matcher(part.expression()).matches();
            part.sequences()
                    .forEach(oid -> columns.computeIfAbsent(oid, any -> new ArrayList<>())
                            .add(new Counter.Numbered(part.owner(), part.name(), plain)));
        }
        Set<TableName> tables = Set.copyOf(names);
        List<Sequence> sequences = Sequence.all(connection).values().stream()
                .filter(sequence -> sequence.concerns(tables) || columns.containsKey(sequence.oid()))
                .toList();
        Map<Long, BigInteger> next =
                next(connection, sequences.stream().filter(Sequence::readable).toList());
        return sequences.stream()
                .map(sequence -> new Counter(
                        sequence.name(),
                        true,
                        columns.getOrDefault(sequence.oid(), List.of()),
                        next.get(sequence.oid()),
                        BigInteger.valueOf(sequence.step()),
                        BigInteger.valueOf(sequence.step() > 0 ? sequence.max() : sequence.min()),
                        sequence.cycles()))
                .toList();
    }

    /** A sequence's last value is the end of the last cache that any session took. */
    private static Map<Long, BigInteger> next(PostgresConnection connection, List<Sequence> sequences)
            throws SQLException {
        Map<Long, BigInteger> next = new HashMap<>();
        for (int from = 0; from < sequences.size(); from += BATCH) {
            String query = IntStream.range(from, Math.min(from + BATCH, sequences.size()))
                    .mapToObj(place -> "SELECT " + place + ", last_value, is_called FROM "
                            + Sql.quote(sequences.get(place).name()))
                    .collect(joining(" UNION ALL "));
            Sql.list(connection, query, row -> {
                        Sequence sequence = sequences.get(row.getInt(1));
                        return Map.entry(
                                sequence.oid(),
                                row.getBoolean(3)
                                        ? after(sequence, row.getLong(2))
                                        : BigInteger.valueOf(row.getLong(2)));
                    })
                    .forEach(entry -> next.put(entry.getKey(), entry.getValue()));
        }
        return next;
    }

    private static BigInteger after(Sequence sequence, long last) {
        BigInteger next = BigInteger.valueOf(last).add(BigInteger.valueOf(sequence.step()));
        if (sequence.cycles() && next.compareTo(BigInteger.valueOf(sequence.max())) > 0) {
            return BigInteger.valueOf(sequence.min());
        }
        return sequence.cycles() && next.compareTo(BigInteger.valueOf(sequence.min())) < 0
                ? BigInteger.valueOf(sequence.max())
                : next;
    }

    static Optional<BigInteger> furthest(PostgresConnection connection, Counter counter) throws SQLException {
        List<BigInteger> values = new ArrayList<>();
        for (Counter.Numbered numbered : counter.columns()) {
            String table = Sql.quote(numbered.table());
            String column = Sql.quote(numbered.column());
            if (numbered.plain()
                    && Sql.one(connection, IS_NUMBER, row -> row.getBoolean(1), table, numbered.column())) {
                values.addAll(Sql.list(
                        connection,
                        "SELECT " + column + "::numeric FROM " + table + " WHERE " + column
                                + (counter.ascends() ? " <= " : " >= ") + "'" + counter.limit() + "'::int8 ORDER BY "
                                + table + "." + column + (counter.ascends() ? " DESC" : "") + " LIMIT 1",
                        row -> row.getBigDecimal(1).toBigInteger()));
            }
        }
        return values.stream().reduce(counter.ascends() ? BigInteger::max : BigInteger::min);
    }

    /** It looks again in the same statement, since something on the target may be drawing numbers already. */
    static void advance(PostgresConnection connection, Counter counter, BigInteger next) throws SQLException {
        String name = Sql.quote(counter.name());
        Sql.execute(
                connection,
                "SELECT setval(" + Sql.literal(name) + ", '" + next + "', false) FROM " + name
                        + " WHERE last_value::numeric + CASE WHEN is_called THEN " + counter.step() + " ELSE 0 END "
                        + (counter.ascends() ? "< " : "> ") + next);
    }
}
