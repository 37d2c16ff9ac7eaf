package dev.tailrace.mysql.statements;

/** Statements as a MySQL session in database {@code db} would log them. */
public final class Statements {
    private Statements() {}

    public static LoggedStatement of(String sql, long mode) {
        return new LoggedStatement("db", sql, new SessionState(false, mode, "utf8mb4", "utf8mb4", "", true));
    }
}
