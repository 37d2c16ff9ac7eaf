package dev.tailrace.postgres.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.postgres.catalog.BaseType;
import dev.tailrace.postgres.catalog.CatalogView;
import dev.tailrace.postgres.catalog.PostgresSourceCatalog;
import dev.tailrace.postgres.connection.Faults;
import dev.tailrace.postgres.connection.Sql;
import dev.tailrace.postgres.prepare.Alteration;
import dev.tailrace.postgres.prepare.Retyping;
import dev.tailrace.postgres.prepare.TargetTypes;
import dev.tailrace.postgres.wire.BoundColumn;
import dev.tailrace.postgres.wire.Command;
import dev.tailrace.spi.tables.Column;
import dev.tailrace.spi.tables.Extent;
import dev.tailrace.spi.tables.LogicalType;
import dev.tailrace.spi.tables.Reshape;
import dev.tailrace.spi.tables.TableChange;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.values.Misfit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Alters a table in a session's open transaction. */
final class Altering {
    /**
     * Readers queue behind a statement that waits for their table, so it soon gives up, and is tried again later. An autovacuum
     * gives way after a second. The session's plans are pinned for finding rows by key, which is no way to read a catalog.
     */
    private static final String SETTINGS = """
            SET LOCAL lock_timeout = '1500ms'; SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on
            """;

    private static final String SETTINGS_UNDONE =
            "SET LOCAL lock_timeout = 0; SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off";

    private final Transaction transaction;
    private final Faults faults;
    private final Reshape reshape;
    private final TableName table;
    private final String doing;

    Altering(Transaction transaction, Faults faults, Reshape reshape, TableName table) {
        this.transaction = transaction;
        this.faults = faults;
        this.reshape = reshape;
        this.table = table;
        doing = "altering table " + table;
    }

    /** Only a type itself can spell a value in its own binary form, so for such a one the types are made, and undone. */
    List<String> rehearse() {
        return transaction.tentatively(() -> {
            Alteration alteration = plan();
            if (reshape.now().layout().columns().stream().anyMatch(this::hasNativeFill)) {
                alteration.prerequisites().forEach(this::run);
            }
            return statements(alteration, alteration.steps(this::literal));
        });
    }

    List<String> perform() {
        Alteration alteration = plan();
        alteration.prerequisites().forEach(this::run);
        List<Alteration.Step> steps = alteration.steps(this::literal);
        for (Alteration.Step step : steps) {
            if (step.guard() != null) {
                require(step.guard());
            }
            run(step.sql());
        }
        run(SETTINGS_UNDONE);
        return statements(alteration, steps);
    }

    private Alteration plan() {
        run(SETTINGS);
        return transaction.in().jdbc(doing, connection -> {
            try (CatalogView view = CatalogView.within(connection)) {
                return new Alteration(view, reshape, table);
            }
        });
    }

    private static List<String> statements(Alteration alteration, List<Alteration.Step> steps) {
        return Stream.concat(alteration.prerequisites().stream(), steps.stream().map(Alteration.Step::sql))
                .toList();
    }

    private boolean hasNativeFill(Column column) {
        return column.type() == LogicalType.NATIVE
                && reshape.changes().stream()
                        .anyMatch(change -> change instanceof TableChange.Added added
                                && added.column().equals(column.name())
                                && added.fill() != null);
    }

    private String literal(int place, String declaration, byte[] value) {
        TableLayout layout = reshape.now().layout();
        LogicalType type = layout.columns().get(place).type();
        ValueCheck check = ValueChecks.of(
                type, new BoundColumn.Reception(type, BaseType.of(declaration), null), declaration.equals("jsonb"));
        boolean foreign = !reshape.now().engine().equals(PostgresSourceCatalog.ENGINE);
        Misfit misfit = foreign && check != null ? check.judge(value, 0, value.length) : null;
        if (misfit != null) {
            throw misfit.exception(table, layout, place);
        }
        if (type == LogicalType.TEXT || type == LogicalType.JSON || type == LogicalType.NATIVE_TEXT) {
            return Sql.literal(new String(value, UTF_8));
        }
        List<String> text = new ArrayList<>();
        transaction
                .in()
                .query(
                        new Command(
                                "SELECT format('%s', $1::"
                                        + TargetTypes.holding(type, Extent.ANY).orElse(declaration) + ")",
                                doing),
                        out -> out.putShort(1).putInt(value.length).put(value, 0, value.length),
                        table.toString(),
                        row -> text.add(new String(row.bytes(), row.valueOffset(0), row.valueLength(0), UTF_8)));
        return Sql.literal(text.get(0));
    }

    private void require(Retyping.Guard guard) {
        boolean changes = transaction.in().jdbc(doing, connection -> {
            try {
                return Sql.one(connection, guard.query(), row -> row.getBoolean(1));
            } catch (SQLException e) {
                if (String.valueOf(e.getSQLState()).startsWith("22")) {
                    return true;
                }
                throw e;
            }
        });
        if (changes) {
            throw TableFault.VALUE_DOES_NOT_FIT.exception(
                    "Column " + guard.column() + " of table " + table + " has a value that would change as "
                            + guard.declaration() + ".",
                    "Resync the table, which copies the values that the source has now.");
        }
    }

    /** What the server says of a definition quotes no row. What it says of a cast or a constraint may. */
    private void run(String sql) {
        transaction.in().jdbc(doing, connection -> {
            try {
                Sql.execute(connection, sql);
                return true;
            } catch (SQLException e) {
                throw String.valueOf(e.getSQLState()).matches("0A000|42701|42804|42P16")
                        ? faults.ofDefinition(e, doing)
                        : faults.of(e, doing);
            }
        });
    }
}
