package dev.tailrace.mysql.statements;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a column or a table says of its character set and its collation, in lower case. Either may be empty.
 *
 * @param binary whether it asks for the character set's binary collation
 */
public record Coding(String charset, String collation, boolean binary) {
    static final Coding NONE = new Coding("", "", false);

    /** With what comes next, if that is a character set or a collation, and otherwise null. */
    @Nullable
    Coding and(Tokens sql) {
        if (sql.accept("CHARACTER", "SET") || sql.accept("CHAR", "SET") || sql.accept("CHARSET")) {
            return in(name(sql));
        }
        return sql.accept("COLLATE") ? new Coding(charset, name(sql), binary) : null;
    }

    Coding in(String other) {
        return new Coding(other, collation, binary);
    }

    /** The default of the database at that time is not in the log. */
    private static String name(Tokens sql) {
        sql.accept("=");
        String name = sql.name().toLowerCase(Locale.ROOT).replaceFirst("^utf8(?=_|$)", "utf8mb3");
        if (!name.matches("\\w{1,64}") || name.equals("default")) {
            throw new UnreadException();
        }
        return name;
    }
}
