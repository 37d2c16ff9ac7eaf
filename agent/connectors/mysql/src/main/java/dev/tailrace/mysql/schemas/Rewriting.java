package dev.tailrace.mysql.schemas;

import dev.tailrace.mysql.catalog.Lineage;
import dev.tailrace.mysql.catalog.Present;
import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.statements.ColumnDefinition;
import dev.tailrace.mysql.statements.Edit;
import dev.tailrace.mysql.statements.SessionState;
import dev.tailrace.mysql.statements.UnreadException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Does to a sketch what the server does to a table. The clauses of a statement are not run in turn: those that name an old column
 * all act at once, and then the new and the moved columns take their places in the order of their clauses.
 *
 * <p>A clause that cannot be followed is left out, so that there is always a best guess.
 */
final class Rewriting {
    private final Sketch was;
    private final SessionState session;
    private final Present present;
    private final List<Descent> columns = new ArrayList<>();
    private final Set<String> key = new HashSet<>();
    private String collation;
    private boolean converts;
    private boolean followed = true;

    Rewriting(Sketch was, List<Edit> edits, SessionState session, Present present) {
        this.was = was;
        this.session = session;
        this.present = present;
        collation = was.collation().isEmpty()
                ? present.table(was.name())
                        .map(table -> Lineage.parse(table.lineage()).collation())
                        .orElse("")
                : was.collation();
        was.slots().forEach(slot -> columns.add(new Descent(slot, slot, null)));
        each(edits, this::recode);
        each(edits, this::change);
        each(edits, this::place);
        if (converts) {
            each(List.copyOf(columns), this::convert);
        }
        if (!edits.contains(new Edit.DropKey())) {
            columns.stream()
                    .filter(column -> column.was() != null
                            && was.key().contains(column.was().name()))
                    .forEach(column -> key.add(column.now().name()));
        }
        each(edits, this::rekey);
        columns.replaceAll(column ->
                key.contains(column.now().name()) ? column.as(column.now().nullable(false)) : column);
        long names = columns.stream()
                .map(column -> column.now().name().toLowerCase(Locale.ROOT))
                .distinct()
                .count();
        if (names < columns.size()
                || columns.stream().noneMatch(column -> column.now().travels())) {
            followed = false;
            columns.clear();
            was.slots().forEach(slot -> columns.add(new Descent(slot, slot, null)));
            key.clear();
            key.addAll(was.key());
        }
    }

    /** Whether every clause was understood, and fitted the table. */
    boolean isFollowed() {
        return followed;
    }

    List<Descent> columns() {
        return columns;
    }

    Sketch now() {
        return new Sketch(
                was.name(),
                was.id(),
                collation,
                columns.stream().map(Descent::now).toList(),
                key);
    }

    private <T> void each(List<T> items, Consumer<T> step) {
        for (T item : items) {
            try {
                step.accept(item);
            } catch (UnreadException e) {
                followed = false;
            }
        }
    }

    private void recode(Edit edit) {
        if (edit instanceof Edit.Recode recode) {
            // Which of two clauses wins, and for what, differs from server to server.
            followed &= !converts;
            collation = Codings.collation(recode.coding(), collation, present);
            converts |= recode.converts();
        } else if (edit instanceof Edit.Unread) {
            followed = false;
        }
    }

    private void change(Edit edit) {
        if (edit instanceof Edit.Drop drop) {
            old(drop.column(), drop.conditional()).ifPresent(columns::remove);
        } else if (edit instanceof Edit.Rename rename) {
            old(rename.column(), rename.conditional())
                    .ifPresent(column -> replace(column, column.as(column.now().named(rename.to()))));
        } else if (edit instanceof Edit.Redefine redefine) {
            old(redefine.column(), redefine.conditional())
                    .ifPresent(column -> replace(
                            column, new Descent(column.was(), slot(redefine.definition()), redefine.definition())));
        }
    }

    private void place(Edit edit) {
        if (edit instanceof Edit.Add add) {
            ColumnDefinition definition = add.definition();
            String name = definition.name();
            if (was.slot(name).isPresent() && add.conditional()) {
                return;
            }
            if (columns.stream().anyMatch(column -> column.now().isNamed(name))) {
                followed &= add.conditional();
                return;
            }
            Descent column = new Descent(null, slot(definition), definition);
            columns.add(column);
            move(column, definition.after());
        } else if (edit instanceof Edit.Redefine redefine) {
            columns.stream()
                    .filter(column -> redefine.definition().equals(column.definition()))
                    .findFirst()
                    .ifPresent(column -> move(column, redefine.definition().after()));
        }
    }

    private void move(Descent column, @Nullable String after) {
        if (after == null) {
            return;
        }
        Descent leader = after.isEmpty() ? null : current(after);
        if (column.equals(leader)) {
            throw new UnreadException();
        }
        columns.remove(column);
        columns.add(columns.indexOf(leader) + 1, column);
    }

    private void convert(Descent column) {
        Slot converted = Codings.converted(column.now(), collation);
        if (column.definition() != null && !converted.equals(column.now())) {
            // The servers differ on whether a character set of the column's own gives way.
            throw new UnreadException();
        }
        replace(column, column.as(converted));
    }

    private void rekey(Edit edit) {
        if (edit instanceof Edit.AddKey added && (key.isEmpty() || !added.conditional())) {
            key.clear();
            added.columns().forEach(name -> key.add(current(name).now().name()));
        }
        ColumnDefinition definition = edit instanceof Edit.Add add
                ? add.definition()
                : edit instanceof Edit.Redefine redefine ? redefine.definition() : null;
        if (definition != null
                && definition.primary()
                && columns.stream().anyMatch(column -> definition.equals(column.definition()))) {
            key.clear();
            key.add(definition.name());
        }
    }

    private Slot slot(ColumnDefinition definition) {
        String own = definition.type().isText() ? Codings.collation(definition.coding(), collation, present) : "";
        return new Slot(
                definition.name(),
                definition.type().declaration(Codings.charsetOf(own), session.mariaDb()),
                own.equals(Collations.BINARY) && definition.type().labels().isEmpty() ? "" : own,
                definition.nullable(),
                definition.supply());
    }

    /** A column that the table had, and that no other clause has touched. */
    private Optional<Descent> old(String name, boolean conditional) {
        Optional<Descent> found = columns.stream()
                .filter(column -> column.now().equals(column.was()) && column.definition() == null)
                .filter(column -> column.now().isNamed(name))
                .findFirst();
        if (found.isEmpty() && !(conditional && was.slot(name).isEmpty())) {
            throw new UnreadException();
        }
        return found;
    }

    private Descent current(String name) {
        return columns.stream()
                .filter(column -> column.now().isNamed(name))
                .findFirst()
                .orElseThrow(UnreadException::new);
    }

    private void replace(Descent column, Descent by) {
        columns.set(columns.indexOf(column), by);
    }
}
