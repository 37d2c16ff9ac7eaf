package dev.tailrace.mysql.statements;

import dev.tailrace.api.tables.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What an {@code ALTER TABLE} does. Indexes, defaults, options and rebuilds leave the rows as they are. */
final class Alteration {
    private static final String[] NOT_COLUMNS = {
        "INDEX", "KEY", "UNIQUE", "FULLTEXT", "SPATIAL", "CONSTRAINT", "FOREIGN", "CHECK", "PARTITION"
    };

    private final TableName table;
    private final LoggedStatement statement;
    private final List<Effect> effects = new ArrayList<>();
    private final List<Edit> edits = new ArrayList<>();

    private Alteration(TableName table, LoggedStatement statement) {
        this.table = table;
        this.statement = statement;
    }

    /** Reads what follows {@code ALTER}. */
    static List<Effect> of(Tokens sql, LoggedStatement statement) {
        sql.accept("ONLINE");
        boolean ignores = sql.accept("IGNORE");
        sql.accept("ONLINE");
        if (!sql.accept("TABLE")) {
            return List.of();
        }
        sql.accept("IF", "EXISTS");
        Alteration alteration = new Alteration(sql.table(statement.database()), statement);
        sql.accept("NOWAIT");
        if (sql.accept("WAIT")) {
            sql.name();
        }
        if (ignores) {
            alteration.unlogged("ALTER IGNORE may have deleted rows");
        }
        for (Tokens clause : sql.clauses()) {
            try {
                alteration.read(clause);
            } catch (UnreadException e) {
                alteration.edits.add(new Edit.Unread());
            }
        }
        if (!alteration.edits.stream().allMatch(Edit.SetDefault.class::isInstance)) {
            alteration.effects.add(new Effect.Altered(alteration.table, alteration.edits));
        }
        return alteration.effects;
    }

    private void read(Tokens clause) {
        if (Stream.of("DELETE", "UPDATE")
                .anyMatch(event -> clause.has("ON", event, "CASCADE") || clause.has("ON", event, "SET"))) {
            effects.add(new Effect.Cascades(table));
        }
        if (clause.has("ADD", "SYSTEM", "VERSIONING") || clause.has("WITH", "SYSTEM", "VERSIONING")) {
            edits.add(new Edit.Version());
        } else if (clause.accept("ADD")) {
            add(clause);
        } else if (clause.accept("DROP")) {
            drop(clause);
        } else if (clause.seesAny("MODIFY", "CHANGE")) {
            redefine(clause);
        } else if (clause.accept("RENAME")) {
            rename(clause);
        } else if (clause.accept("ALTER")) {
            clause.accept("COLUMN");
            clause.accept("IF", "EXISTS");
            edits.add(new Edit.SetDefault(clause.name()));
        } else if (clause.accept("CONVERT", "TO")) {
            options(clause, true);
        } else if (clause.seesAny("CONVERT", "EXCHANGE")) {
            String how = "a partition was exchanged with a table";
            unlogged(how);
            clause.skipPast("TABLE");
            effects.add(new Effect.Unlogged(clause.table(statement.database()), how));
        } else if (clause.sees("TRUNCATE")) {
            unlogged("a partition was truncated");
        } else if (clause.seesAny("DISCARD", "IMPORT")) {
            unlogged("a tablespace was discarded or imported");
        } else if (clause.sees("REORGANIZE") && clause.has("VALUES", "IN")) {
            unlogged("its list partitions were reorganized, which deletes the rows that fit none");
        } else if (!clause.sees("ORDER", "BY")) {
            options(clause, false);
        }
    }

    private void add(Tokens clause) {
        if (clause.seesAny("PRIMARY", "CONSTRAINT") && clause.has("PRIMARY", "KEY")) {
            boolean conditional = clause.has("IF", "NOT", "EXISTS");
            while (clause.hasNext() && !clause.sees("(")) {
                clause.name();
            }
            edits.add(new Edit.AddKey(
                    clause.bracketed().clauses().stream()
                            .map(Tokens::identifier)
                            .toList(),
                    conditional));
        } else if (isColumn(clause)) {
            clause.accept("COLUMN");
            boolean conditional = clause.accept("IF", "NOT", "EXISTS");
            for (Tokens item : clause.sees("(") ? clause.bracketed().clauses() : List.of(clause)) {
                if (item.seesAny("PRIMARY", "CONSTRAINT")) {
                    add(item);
                } else if (isColumn(item)) {
                    edits.add(
                            new Edit.Add(ColumnReader.read(item.identifier(), item, statement.session()), conditional));
                }
            }
            clause.requireEnd();
        }
    }

    private void drop(Tokens clause) {
        if (clause.sees("PARTITION")) {
            unlogged("a partition was dropped");
        } else if (clause.sees("PRIMARY")) {
            edits.add(new Edit.DropKey());
        } else if (clause.seesAny(NOT_COLUMNS)) {
            clause.skipAny(NOT_COLUMNS);
            clause.accept("IF", "EXISTS");
            if (clause.name().equalsIgnoreCase("PRIMARY")) {
                edits.add(new Edit.DropKey());
            }
        } else if (isColumn(clause)) {
            boolean conditional = toColumn(clause);
            String column = clause.identifier();
            clause.skipAny("RESTRICT", "CASCADE");
            clause.requireEnd();
            edits.add(new Edit.Drop(column, conditional));
        }
    }

    private void redefine(Tokens clause) {
        boolean renames = clause.name().equalsIgnoreCase("CHANGE");
        boolean conditional = toColumn(clause);
        String column = clause.identifier();
        String name = renames ? clause.identifier() : column;
        edits.add(new Edit.Redefine(column, ColumnReader.read(name, clause, statement.session()), conditional));
    }

    private void rename(Tokens clause) {
        if (clause.sees("COLUMN")) {
            boolean conditional = toColumn(clause);
            String column = clause.identifier();
            clause.accept("TO");
            String to = clause.identifier();
            clause.requireEnd();
            edits.add(new Edit.Rename(column, to, conditional));
        } else if (!clause.seesAny("INDEX", "KEY")) {
            clause.skipAny("TO", "AS", "=");
            effects.addAll(Effects.renamed(table, clause.table(statement.database())));
        }
    }

    /** The table's options need no commas between them. */
    private void options(Tokens clause, boolean converts) {
        Coding coding = Coding.NONE;
        while (clause.hasNext()) {
            Coding more = coding.and(clause);
            if (more != null) {
                coding = more;
            } else if (clause.accept("ENGINE")) {
                clause.accept("=");
                if (!clause.name().equalsIgnoreCase("InnoDB")) {
                    unlogged("its engine may no longer be InnoDB");
                }
            } else if (clause.sees("(") && !clause.has("ENGINE")) {
                clause.bracketed();
            } else {
                clause.name();
            }
        }
        if (!coding.equals(Coding.NONE)) {
            edits.add(new Edit.Recode(coding, converts));
        } else if (converts) {
            throw new UnreadException();
        }
    }

    private void unlogged(String how) {
        effects.add(new Effect.Unlogged(table, how));
    }

    private static boolean isColumn(Tokens clause) {
        return !clause.seesAny(NOT_COLUMNS)
                && !clause.sees("PERIOD", "FOR")
                && !clause.sees("PERIOD", "IF")
                && !clause.sees("VECTOR", "INDEX")
                && !clause.sees("VECTOR", "KEY");
    }

    /** Passes over what stands before the name of a column that was there, and says whether it need not have been. */
    private static boolean toColumn(Tokens clause) {
        clause.accept("COLUMN");
        return clause.accept("IF", "EXISTS");
    }
}
