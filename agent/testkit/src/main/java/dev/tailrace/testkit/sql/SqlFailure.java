package dev.tailrace.testkit.sql;

import java.sql.SQLException;

/** A statement that the server refused, or a server that could not be reached. */
public final class SqlFailure extends RuntimeException {
    private static final int SHOWN = 300;

    public SqlFailure(String what, SQLException cause) {
        super(cause.getMessage() + "\nin: " + what.substring(0, Math.min(what.length(), SHOWN)), cause);
    }
}
