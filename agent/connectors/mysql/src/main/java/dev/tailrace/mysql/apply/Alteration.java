package dev.tailrace.mysql.apply;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.catalog.Login;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.Family;
import dev.tailrace.mysql.prepare.Reshaping;
import dev.tailrace.mysql.prepare.TargetTable;
import dev.tailrace.spi.changes.Bytes;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.values.Misfit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One reshape of one table: the statements that it takes, and the running of them. */
final class Alteration {
    private static final int DENIED = 1142;
    private static final int LOCK_WAIT_TIMEOUT = 1205;

    /** MariaDB has 64 KiB for all of a table's expressions, which spell each byte with two. */
    private static final int MAX_DEFAULT_BYTES = 4096;

    private final Reshape reshape;
    private final TableName table;
    private final Conversation conversation;
    private final Repertoires repertoires;
    private final Reshaping reshaping;
    private final String doing;
    private final Reshaping.Statements definitions;

    /** They fill the columns that no default does. */
    private final List<Command> updates = new ArrayList<>();

    Alteration(Reshape reshape, TableName table, Conversation conversation, Repertoires repertoires) {
        this.reshape = reshape;
        this.table = table;
        this.conversation = conversation;
        this.repertoires = repertoires;
        doing = "altering table " + table;
        TargetTable present = BoundTable.lookUp(table, conversation)
                .withFields(field -> HiddenLabels.reveal(table, field, conversation));
        reshaping = conversation.jdbc(
                doing, connection -> Reshaping.of(reshape, present, connection, conversation.faults()));
        Map<String, String> defaults = new HashMap<>();
        reshaping.fills().forEach(fill -> plan(fill, defaults));
        definitions = reshaping.statements(defaults);
    }

    List<String> statements() {
        return Stream.of(
                        definitions.before().stream(), updates.stream().map(Command::sql), definitions.after().stream())
                .flatMap(some -> some)
                .toList();
    }

    /** Each statement commits. {@code commit} fails once a later epoch has the ledger. */
    void run(Stage stage, Runnable commit) {
        reshaping.conversions().forEach(conversion -> Conversions.prove(table, conversion, stage, conversation));
        commit.run();
        definitions.before().ifPresent(this::define);
        updates.forEach(update -> conversation.write(update, doing));
        commit.run();
        definitions.after().ifPresent(this::define);
        commit.run();
    }

    private void plan(Reshaping.Fill fill, Map<String, String> defaults) {
        if (fill.value() == null) {
            if (fill.present() != null) {
                update(fill, new Command("NULL"), fill.target().isNull());
            }
            return;
        }
        BoundColumn column = BoundColumn.of(
                fill.source(), fill.target(), fill.target().type().orElseThrow(), conversation, repertoires);
        byte[] bytes = HexFormat.of().parseHex(fill.value());
        Bytes written = new Bytes(0);
        Misfit misfit = column.encoder().write(bytes, 0, bytes.length, written);
        if (misfit == null && column.isErrorLabel(written, 0)) {
            misfit = Misfit.UNKNOWN_LABEL;
        }
        if (misfit != null) {
            TableLayout layout = reshape.now().layout();
            throw misfit.exception(table, layout, layout.columns().indexOf(fill.source()));
        }
        if (fill.present() == null && written.size() <= MAX_DEFAULT_BYTES && Reshaping.takesDefault(fill.target())) {
            defaults.put(fill.target().name(), asDefault(column, new Bytes(0).put(bytes, 0, bytes.length), written));
        } else {
            Command value = new Command(column.constant(written));
            update(fill, value, column.hasExactly(value).sql());
        }
    }

    /**
     * A default names a label by its text. That of a large type is an expression, which the server prints and reads again, and
     * then spoils all but the plainest literals.
     */
    private static String asDefault(BoundColumn column, Bytes value, Bytes written) {
        if (column.family() == Family.LABELS) {
            return BoundColumn.text(value);
        }
        boolean large = column.family() == Family.JSON
                || column.family() == Family.STRUCTURE
                || (column.isString() && column.type().kind().width() > 0);
        String constant = column.constant(written);
        if (!large) {
            return constant;
        }
        String hex = HexFormat.of().formatHex(written.array(), 0, written.size());
        return "(" + (constant.startsWith("'") ? constant : column.from("UNHEX('" + hex + "')")) + ")";
    }

    /** A column that is set to itself does not take the current time. */
    private void update(Reshaping.Fill fill, Command value, String holds) {
        TargetTable.Field present = fill.present();
        if (present != null && present.sql().equals(fill.target().sql()) && isTrueOfAll(holds)) {
            return;
        }
        Command update = new Command("UPDATE " + Sql.quote(table) + " SET "
                        + Sql.quote(fill.target().name()) + " = ")
                .add(value);
        reshaping.fields().stream()
                .filter(field ->
                        field.stamped() && !field.name().equals(fill.target().name()))
                .forEach(field -> update.add(", " + Sql.quote(field.name()) + " = " + Sql.quote(field.name())));
        updates.add(update);
    }

    private boolean isTrueOfAll(String condition) {
        String query = "SELECT 1 FROM " + Sql.quote(table) + " WHERE (" + condition + ") IS NOT TRUE LIMIT 1";
        return conversation
                .jdbc(doing, connection -> Sql.list(connection, query, row -> true))
                .isEmpty();
    }

    private void define(String sql) {
        try {
            conversation.define(sql);
        } catch (SQLException e) {
            throw switch (e.getErrorCode()) {
                case DENIED -> denied();
                case LOCK_WAIT_TIMEOUT ->
                    ConnectionFault.SERVER_BUSY.exception(
                            conversation.faults().message(doing, "another session's transaction is using the table"),
                            "Nothing: it is tried again. If that lasts, end the transaction on the target.");
                default -> conversation.faults().ofDefinition(e, doing);
            };
        }
    }

    /** A missing privilege would have the whole target wait, and this one stands in the way of one table only. */
    private FaultException denied() {
        Login login = new Login(conversation.jdbc(doing, Login::of).account(), table.schema());
        return SchemaFault.ALTER_NOT_PERMITTED.exception(
                "User " + login.account() + " may not alter table " + table + " on the target.",
                "Run " + login.grant("ALTER") + " on the target.");
    }
}
