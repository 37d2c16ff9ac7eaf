package dev.tailrace.mysql.statements;

import dev.tailrace.mysql.charsets.Collations;
import dev.tailrace.mysql.types.Supply;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a column's definition to its end, and refuses every word that it does not know. */
final class ColumnReader {
    private final Tokens sql;
    private final SessionState session;
    private Coding coding = Coding.NONE;
    private @Nullable Boolean nullable;
    private @Nullable Literal initial;
    private Supply supply = Supply.WRITTEN;
    private boolean primary;
    private @Nullable String after;

    private ColumnReader(Tokens sql, SessionState session) {
        this.sql = sql;
        this.session = session;
    }

    /**
     * Reads what follows the name.
     *
     * @throws UnreadException when it cannot
     */
    static ColumnDefinition read(String name, Tokens sql, SessionState session) {
        return new ColumnReader(sql, session).read(name);
    }

    private ColumnDefinition read(String name) {
        if (sql.sees("SERIAL")) {
            number();
        } else if (sql.seesAny("NATIONAL", "NCHAR", "NVARCHAR")) {
            coding = coding.in("utf8mb3");
        } else if (sql.sees("JSON") && session.mariaDb()) {
            coding = new Coding("utf8mb4", "utf8mb4_bin", false);
        }
        DeclaredType type = DeclaredType.read(sql, session);
        while (!sql.endsClause()) {
            if (!readCoding() && !readValues() && !readPlace() && !skipRemark()) {
                throw new UnreadException();
            }
        }
        if (type.name().equals("timestamp") && !session.explicitTimestamps() && !supply.isGenerated()) {
            nullable = Objects.requireNonNullElse(nullable, false);
            initial = initial == null && !nullable ? new Literal.Computed() : initial;
        }
        return new ColumnDefinition(
                name, type, coding, !Boolean.FALSE.equals(nullable), initial, supply, primary, after);
    }

    private boolean readCoding() {
        Coding more = coding.and(sql);
        if (more != null) {
            coding = more;
        } else if (sql.accept("BINARY")) {
            coding = new Coding(coding.charset(), coding.collation(), true);
        } else if (sql.accept("ASCII")) {
            coding = coding.in("latin1");
        } else if (sql.accept("UNICODE")) {
            coding = coding.in("ucs2");
        } else if (sql.accept("BYTE")) {
            coding = coding.in(Collations.BINARY);
        } else {
            return false;
        }
        return true;
    }

    private boolean readValues() {
        if (sql.accept("NOT", "NULL")) {
            nullable = false;
        } else if (sql.accept("NULL")) {
            nullable = true;
        } else if (sql.accept("DEFAULT")) {
            initial = Literals.read(sql, session);
        } else if (sql.accept("AUTO_INCREMENT") || sql.accept("SERIAL", "DEFAULT", "VALUE")) {
            number();
        } else if (sql.accept("GENERATED", "ALWAYS", "AS") || sql.accept("AS")) {
            sql.bracketed();
            sql.accept("VIRTUAL");
            supply = sql.accept("STORED") || sql.accept("PERSISTENT") ? Supply.STORED : Supply.VIRTUAL;
        } else if (sql.accept("PRIMARY", "KEY") || sql.accept("KEY")) {
            primary = true;
        } else {
            return false;
        }
        return true;
    }

    private boolean readPlace() {
        if (!sql.seesAny("FIRST", "AFTER")) {
            return false;
        }
        after = sql.name().equalsIgnoreCase("FIRST") ? "" : sql.identifier();
        return true;
    }

    /** What has no bearing on the rows that are there. */
    private boolean skipRemark() {
        if (sql.seesAny(
                "COMMENT",
                "COLUMN_FORMAT",
                "STORAGE",
                "SRID",
                "REF_SYSTEM_ID",
                "ENGINE_ATTRIBUTE",
                "SECONDARY_ENGINE_ATTRIBUTE")) {
            sql.name();
            sql.accept("=");
            sql.name();
        } else if (sql.accept("UNIQUE")) {
            sql.accept("KEY");
        } else if (sql.accept("CONSTRAINT")) {
            if (!sql.seesAny("CHECK", "REFERENCES")) {
                sql.identifier();
            }
        } else if (sql.accept("CHECK")) {
            sql.bracketed();
        } else if (sql.accept("REFERENCES")) {
            sql.table("");
            if (sql.sees("(")) {
                sql.bracketed();
            }
        } else if (sql.accept("ON", "UPDATE") || sql.accept("ON", "DELETE")) {
            sql.skipAny("SET", "NO");
            sql.name();
            if (sql.sees("(")) {
                sql.bracketed();
            }
        } else {
            return sql.accept("VISIBLE")
                    || sql.accept("INVISIBLE")
                    || sql.accept("ENFORCED")
                    || sql.accept("NOT", "ENFORCED")
                    || sql.accept("NOT", "SECONDARY");
        }
        return true;
    }

    private void number() {
        supply = Supply.NUMBERED;
        nullable = false;
    }
}
