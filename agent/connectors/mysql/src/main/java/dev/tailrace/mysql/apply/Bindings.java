package dev.tailrace.mysql.apply;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.tables.TableName;
import dev.tailrace.connectors.jdbc.SqlFunction;
import dev.tailrace.mysql.connection.Connections;
import dev.tailrace.mysql.connection.MysqlConnection;
import dev.tailrace.spi.changes.Rows;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.TableLayout;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Binds layouts to a target's tables as a writer does, for whoever reads them back. Its session holds no lock between calls. */
public final class Bindings implements AutoCloseable {
    private final MysqlConnection connection;
    private final Conversation conversation;
    private final Repertoires repertoires;

    /**
     * One table.
     *
     * @param stored the target's columns for the source's, in their order
     * @param hasKeys makes the condition that a row has one of some keys of the source
     */
    public record Binding(TableLayout stored, Function<Rows, String> hasKeys) {}

    public Bindings(Connections connections) {
        connection = connections.open();
        try {
            conversation = new Conversation(connection, connections.faults());
        } catch (SQLException e) {
            connection.close();
            throw connections.faults().of(e, "setting up a session");
        }
        repertoires = new Repertoires(conversation);
    }

    public Binding bind(TableLayout layout, TableName name) {
        BoundTable table =
                ask("looking up table " + name, session -> new BoundTable(layout, name, conversation, repertoires));
        List<Column> columns = IntStream.range(0, layout.columns().size())
                .mapToObj(table::column)
                .map(column -> new Column(
                        column.field().name(),
                        column.type().logical(),
                        column.field().declaration(),
                        ""))
                .toList();
        return new Binding(
                new TableLayout(name, layout.id(), columns, layout.key(), List.of()),
                keys -> IntStream.range(0, keys.size())
                        .mapToObj(index -> " OR " + table.hasKey(keys.get(index)))
                        .collect(joining("", "(FALSE", ")")));
    }

    /** Reads the catalog. */
    public <T> T ask(String doing, SqlFunction<MysqlConnection, T> question) {
        T answer = conversation.jdbc(doing, question);
        conversation.execute("ROLLBACK", doing);
        return answer;
    }

    @Override
    public void close() {
        connection.close();
    }
}
