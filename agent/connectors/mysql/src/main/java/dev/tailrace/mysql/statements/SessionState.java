package dev.tailrace.mysql.statements;

import dev.tailrace.mysql.charsets.Collations;

/**
 * What the meaning of a statement depends on, besides its text.
 *
 * @param mode the bits of {@code sql_mode}
 * @param clientCharset what the statement was written in
 * @param connectionCharset what its strings were converted to
 * @param timeZone empty unless the statement used it
 * @param explicitTimestamps whether a TIMESTAMP is declared as any other column is. If not, it is NOT NULL and has a default unasked
 */
public record SessionState(
        boolean mariaDb,
        long mode,
        String clientCharset,
        String connectionCharset,
        String timeZone,
        boolean explicitTimestamps) {
    public static final long REAL_AS_FLOAT = 1L;
    public static final long ANSI_QUOTES = 1L << 2;

    /** MariaDB's ORACLE and MAXDB, under which the names of types mean other types. */
    public static final long OTHER_DIALECT = 1L << 9 | 1L << 12;

    public static final long NO_BACKSLASH_ESCAPES = 1L << 20;
    public static final long STRICT = 1L << 21 | 1L << 22;
    public static final long PAD_CHAR_TO_FULL_LENGTH = 1L << 31;

    /** MariaDB's. MySQL has another mode in its place. */
    public static final long EMPTY_STRING_IS_NULL = 1L << 32;

    /** Whether any of these modes is on. */
    public boolean has(long modes) {
        return (mode & modes) != 0;
    }

    /** Whether the server is sure to have read a string of the statement as these characters. */
    public boolean conveys(String text) {
        if (text.chars().allMatch(unit -> unit < 0x80)) {
            return !connectionCharset.matches("ucs2|utf16.*|utf32|swe7");
        }
        // The first two stand for bytes that were no character.
        return !text.contains("\uFFFD")
                && (clientCharset.startsWith("utf8") || !text.contains("?"))
                && !clientCharset.equals(Collations.BINARY)
                && clientCharset.equals(connectionCharset)
                && (clientCharset.equals("utf8mb4") || text.codePoints().allMatch(Character::isBmpCodePoint));
    }
}
