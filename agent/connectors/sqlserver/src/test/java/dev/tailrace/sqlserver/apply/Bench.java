package dev.tailrace.sqlserver.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.changes.Position;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Ledger;
import dev.tailrace.spi.target.TableWriter;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetCatalog;
import dev.tailrace.spi.target.TargetSession;
import dev.tailrace.sqlserver.SqlServerConnector;
import dev.tailrace.sqlserver.conversions.Declarations;
import dev.tailrace.sqlserver.rows.ColumnType;
import dev.tailrace.testkit.sql.Database;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** A session that has begun a load, with tables and rows of a SQL Server source that are made by hand. */
public final class Bench implements AutoCloseable {
    public static final Object ABSENT = new Object();
    public static final Tenure TENURE = new Tenure("00000000000000aa", 1, 1);
    public static final Position START = Position.of(100);

    public final Target target;
    public final TargetSession session;

    public Bench(Database database) {
        this(new SqlServerConnector().target(database.endpoint("target")));
    }

    public Bench(Target target) {
        this.target = target;
        session = target.open(TENURE);
        session.ledger().claim();
        session.ledger().begin(new Ledger.Contents("a source", START, List.of(), Map.of()));
        session.commit();
    }

    /** Each column is its name and its type, and perhaps {@code identity}. The first is the key, and the others take NULL. */
    public static TableDefinition table(String name, String... columns) {
        List<Column> logical = new ArrayList<>();
        List<TableDefinition.Attribute> attributes = new ArrayList<>();
        for (String column : columns) {
            String[] words = column.replace(" identity", "").split(" ", 2);
            ColumnType type = Declarations.encrypted(words[1])
                    .map(encrypted -> encrypted.plain().encrypted(encrypted.clause()))
                    .orElseGet(() -> Declarations.of(words[1]));
            boolean identity = column.endsWith(" identity");
            attributes.add(new TableDefinition.Attribute(
                    words[0],
                    words[1],
                    type.extent(),
                    !logical.isEmpty() && !identity,
                    Declarations.isText(type) ? "Latin1_General_BIN2" : null,
                    null,
                    false,
                    identity));
            logical.add(new Column(words[0], type.logical(), words[1], logical.size() + 1 + "/0"));
        }
        return new TableDefinition(
                "sqlserver",
                new TableLayout(new TableName("dbo", name), "1", logical, List.of(0), List.of()),
                attributes,
                List.of(new TableDefinition.UniqueKey(
                        "PK__" + name, List.of(logical.get(0).name()), true, false, true)),
                List.of(),
                List.of());
    }

    /** Of integers, text, bytes in their logical encoding, null and {@link #ABSENT}. */
    public static Row row(Object... values) {
        Bytes bytes = new Bytes(0).putShort(values.length);
        for (Object value : values) {
            byte[] encoded = value instanceof Integer number
                    ? ByteBuffer.allocate(4).putInt(number).array()
                    : value instanceof String text
                            ? text.getBytes(UTF_8)
                            : value instanceof byte[] raw ? raw : new byte[0];
            bytes.putInt(value == null ? Row.NULL : value == ABSENT ? Row.ABSENT : encoded.length)
                    .put(encoded, 0, encoded.length);
        }
        return new Row().wrap(bytes.array(), 0, bytes.size());
    }

    /** For the numbers from 1. */
    public static Rows rows(int count, IntFunction<Row> row) {
        return Rows.of(count, index -> row.apply(index + 1));
    }

    public static Fault faultOf(Runnable action) {
        return org.assertj.core.api.Assertions.catchThrowableOfType(FaultException.class, action::run)
                .fault();
    }

    public static List<String> contents(Database database, String table) {
        return database.rows("SELECT * FROM " + table).stream()
                .map(Object::toString)
                .toList();
    }

    public TargetCatalog.Review review(TableDefinition table) {
        return target.catalog()
                .review(
                        TENURE.pipelineId(),
                        List.of(new TargetCatalog.Placement(
                                table, table.layout().name())));
    }

    /** Creates the table if it is missing. */
    public TableWriter writer(TableDefinition table) {
        target.catalog().create(review(table).statements());
        return session.writer(table.layout(), table.layout().name());
    }

    @Override
    public void close() {
        session.close();
        target.close();
    }
}
