package dev.tailrace.mysql.statements;

import dev.tailrace.api.tables.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A statement's words, signs, and quoted names and strings, without its comments. */
final class Tokens {
    private static final Pattern EXECUTED_COMMENT = Pattern.compile("/\\*!(\\d{5,6})?");
    private static final Pattern EXECUTED_BY_MARIADB = Pattern.compile("/\\*M?!(\\d{5,6})?");
    private static final Pattern NUMERAL =
            Pattern.compile("(\\d++(\\.\\d*+)?+|\\.\\d++)([eE][-+]?\\d++)?+(?![\\w$]|[^\\x00-\\x7F])");

    enum Kind {
        WORD,
        NUMBER,
        QUOTED_NAME,
        STRING,
        OTHER
    }

    private record Token(Kind kind, String text) {}

    private final List<Token> tokens;
    private int at;

    private Tokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    static Tokens of(LoggedStatement statement) {
        String sql = statement.sql();
        List<Token> tokens = new ArrayList<>();
        SessionState session = statement.session();
        Matcher executed = (session.mariaDb() ? EXECUTED_BY_MARIADB : EXECUTED_COMMENT).matcher(sql);
        Matcher numeral = NUMERAL.matcher(sql);
        for (int at = 0; at < sql.length(); ) {
            char next = sql.charAt(at);
            if (next == '/' && executed.region(at, sql.length()).lookingAt()) {
                // The server spoils the mark of such a comment in the log unless it ran what is in it.
                at = executed.end();
            } else if (sql.startsWith("/*", at)) {
                at = after(sql, "*/", at + 2);
            } else if (sql.startsWith("*/", at) && !sql.startsWith("*/*", at)) {
                at += 2;
            } else if (next == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                at = after(sql, "\n", at);
            } else if (next == '`' || next == '"' || next == '\'') {
                boolean name = next == '`' || (next == '"' && session.has(SessionState.ANSI_QUOTES));
                at = quoted(
                        sql,
                        at,
                        name ? Kind.QUOTED_NAME : Kind.STRING,
                        !name && !session.has(SessionState.NO_BACKSLASH_ESCAPES),
                        tokens);
            } else if (next <= '9'
                    && !followsName(sql, at)
                    && numeral.region(at, sql.length()).lookingAt()) {
                tokens.add(new Token(Kind.NUMBER, numeral.group()));
                at = numeral.end();
            } else if (isWordPart(next)) {
                int start = at;
                while (at < sql.length() && isWordPart(sql.charAt(at))) {
                    at++;
                }
                tokens.add(new Token(Kind.WORD, sql.substring(start, at)));
            } else {
                if (next > ' ') {
                    tokens.add(new Token(Kind.OTHER, String.valueOf(next)));
                }
                at++;
            }
        }
        return new Tokens(tokens);
    }

    boolean hasNext() {
        return at < tokens.size();
    }

    /** Whether these keywords or signs come next. */
    boolean sees(String... words) {
        return matches(at, words);
    }

    boolean sees(Kind kind) {
        return hasNext() && tokens.get(at).kind() == kind;
    }

    /** Whether a clause of an ALTER TABLE is over. What it says of partitions follows the last with no comma. */
    boolean endsClause() {
        return !hasNext() || sees(";") || sees("PARTITION", "BY") || sees("REMOVE", "PARTITIONING");
    }

    void requireEnd() {
        if (!endsClause()) {
            throw new UnreadException();
        }
    }

    boolean seesAny(String... words) {
        return Stream.of(words).anyMatch(this::sees);
    }

    /** Passes over these keywords or signs, if they come next. */
    boolean accept(String... words) {
        boolean found = sees(words);
        at += found ? words.length : 0;
        return found;
    }

    /** Passes over as many of these as come next, in any order. */
    void skipAny(String... words) {
        while (seesAny(words)) {
            at++;
        }
    }

    /** Whether these come anywhere in the rest. */
    boolean has(String... words) {
        return IntStream.range(at, tokens.size()).anyMatch(index -> matches(index, words));
    }

    /** Passes over all up to and including these, or over the rest. */
    boolean skipPast(String... words) {
        while (hasNext() && !sees(words)) {
            at++;
        }
        return accept(words);
    }

    String name() {
        return hasNext() ? tokens.get(at++).text() : "";
    }

    /** As {@link #name}, where nothing else will do. */
    String identifier() {
        String name = sees(Kind.WORD) || sees(Kind.QUOTED_NAME) ? name() : "";
        if (name.isEmpty()) {
            throw new UnreadException();
        }
        return name;
    }

    /** Passes over the bracket that must come next, and returns what is in it. */
    Tokens bracketed() {
        if (accept("(")) {
            int start = at;
            for (int depth = 1; hasNext(); at++) {
                depth += sees("(") ? 1 : sees(")") ? -1 : 0;
                if (depth == 0) {
                    return new Tokens(tokens.subList(start, at++));
                }
            }
        }
        throw new UnreadException();
    }

    TableName table(String database) {
        String first = accept(".") ? "" : name();
        if (first.isEmpty()) {
            return new TableName(database, name());
        }
        return accept(".") ? new TableName(first, name()) : new TableName(database, first);
    }

    /** The names in the rest that a dot follows. */
    List<String> qualifiers() {
        return IntStream.range(at, tokens.size())
                .filter(index -> matches(index + 1, "."))
                .mapToObj(index -> tokens.get(index).text())
                .toList();
    }

    /** The rest, cut at the commas that are outside brackets. */
    List<Tokens> clauses() {
        List<Tokens> clauses = new ArrayList<>();
        int start = at;
        for (int depth = 0; hasNext(); at++) {
            depth += sees("(") ? 1 : sees(")") ? -1 : 0;
            if (depth == 0 && sees(",")) {
                clauses.add(new Tokens(tokens.subList(start, at)));
                start = at + 1;
            }
        }
        clauses.add(new Tokens(tokens.subList(start, at)));
        return clauses;
    }

    private boolean matches(int from, String... words) {
        for (int index = 0; index < words.length; index++) {
            Token token = from + index < tokens.size() ? tokens.get(from + index) : null;
            if (token == null
                    || token.kind() == Kind.QUOTED_NAME
                    || token.kind() == Kind.STRING
                    || !token.text().equalsIgnoreCase(words[index])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isWordPart(char letter) {
        return letter >= 0x80 || letter == '_' || letter == '$' || Character.isLetterOrDigit(letter);
    }

    /** A qualified name may go on with a digit. */
    private static boolean followsName(String sql, int at) {
        char before = at == 0 ? ' ' : sql.charAt(at - 1);
        return before == '.' || before == '`' || isWordPart(before);
    }

    private static int after(String sql, String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }

    private static int quoted(String sql, int open, Kind kind, boolean escapes, List<Token> tokens) {
        char quote = sql.charAt(open);
        StringBuilder text = new StringBuilder();
        int at = open + 1;
        for (; at < sql.length(); at++) {
            char next = sql.charAt(at);
            if (next == quote && (at + 1 == sql.length() || sql.charAt(at + 1) != quote)) {
                break;
            }
            if (next == '\\' && escapes && at + 1 < sql.length()) {
                text.append(unescape(sql.charAt(++at)));
            } else {
                at += next == quote ? 1 : 0;
                text.append(next);
            }
        }
        tokens.add(new Token(kind, text.toString()));
        return at + 1;
    }

    private static String unescape(char escaped) {
        return switch (escaped) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + escaped;
            default -> String.valueOf(escaped);
        };
    }
}
