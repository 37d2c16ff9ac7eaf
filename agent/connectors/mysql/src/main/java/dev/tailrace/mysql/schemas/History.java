package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.rows.MapLayouts;
import dev.tailrace.mysql.rows.TableMap;
import dev.tailrace.mysql.statements.LoggedStatement;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows one table's layout along a stream, for what a table map does not say. That is little under {@code
 * binlog_row_metadata=FULL}, and otherwise even the names.
 *
 * <p>It starts from a layout of some other time, so what it offers are guesses, and the map decides among them. One that fits and is
 * wrong differs from the layout that a target has come to by the statements, which is never taken for an exact change.
 */
public final class History {
    private final TableLayout given;
    private final Present present;

    /** Null once the statements have been lost track of. */
    private @Nullable Sketch followed;

    private @Nullable TableLayout latest;

    public History(TableLayout given, Present present) {
        this.given = given;
        this.present = present;
        latest = given;
    }

    public TableLayout given() {
        return given;
    }

    public void follow(Account account) {
        LoggedStatement statement = account.alteration();
        if (account.fate() != null) {
            take(null);
        } else if (statement != null && latest != null) {
            Sketch was = followed == null ? Sketch.of(latest) : followed;
            Rewriting rewriting = new Rewriting(was, account.edits(), statement.session(), present);
            take(rewriting.isFollowed() ? rewriting.now() : null);
        }
    }

    /** The layout of the rows under a map. The catalog is asked only when the statements do not account for it. */
    public TableLayout layoutOf(TableMap map) {
        if (latest != null && MapLayouts.agrees(map, latest)) {
            return latest;
        }
        List<TableLayout> guesses = Stream.of(
                        Optional.ofNullable(latest),
                        present.table(given.name()).map(TableDefinition::layout),
                        Optional.of(given))
                .flatMap(Optional::stream)
                .toList();
        TableLayout layout = guesses.stream()
                .filter(guess -> MapLayouts.agrees(map, guess))
                .findFirst()
                .orElseGet(() -> MapLayouts.of(map, guesses));
        followed = null;
        latest = layout;
        return layout;
    }

    private void take(@Nullable Sketch sketch) {
        followed = sketch;
        latest = sketch == null ? null : sketch.layout();
    }
}
