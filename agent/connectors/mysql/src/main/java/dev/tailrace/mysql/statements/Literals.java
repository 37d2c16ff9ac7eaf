package dev.tailrace.mysql.statements;

import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a column's default. */
final class Literals {
    private static final Pattern PREFIXED = Pattern.compile("0x([0-9a-fA-F]+)|0b([01]+)");

    private Literals() {}

    /** Reads one term. Where MariaDB has an expression go on after it, the rest is for the caller to refuse. */
    static Literal read(Tokens sql, SessionState session) {
        if (!sql.sees("(")) {
            return term(sql, session);
        }
        Tokens inside = sql.bracketed();
        Literal literal = term(inside, session);
        return inside.hasNext() ? new Literal.Computed() : literal;
    }

    private static Literal term(Tokens sql, SessionState session) {
        String sign = sql.accept("-") ? "-" : "";
        if (sql.sees(Tokens.Kind.NUMBER) || (sql.accept("+") && sql.sees(Tokens.Kind.NUMBER))) {
            return new Literal.Numeral(sign + sql.name());
        }
        if (!sign.isEmpty()) {
            return new Literal.Computed();
        }
        if (sql.sees(Tokens.Kind.STRING)) {
            return text(sql, session);
        }
        if (sql.accept("NULL")) {
            return new Literal.Null();
        }
        if (sql.seesAny("TRUE", "FALSE")) {
            return new Literal.Numeral(sql.name().equalsIgnoreCase("TRUE") ? "1" : "0");
        }
        if (!sql.sees(Tokens.Kind.WORD)) {
            return new Literal.Computed();
        }
        String word = sql.name();
        Matcher prefixed = PREFIXED.matcher(word);
        if (prefixed.matches()) {
            return prefixed.group(1) == null ? bits(prefixed.group(2)) : hex(prefixed.group(1));
        }
        if (sql.sees(Tokens.Kind.STRING)) {
            return introduced(word.toLowerCase(Locale.ROOT), sql, session);
        }
        if (sql.sees("(")) {
            sql.bracketed();
        }
        return new Literal.Computed();
    }

    private static Literal introduced(String word, Tokens sql, SessionState session) {
        if (word.equals("x") || word.equals("b")) {
            return word.equals("x") ? hex(sql.name()) : bits(sql.name());
        }
        Literal literal = text(sql, session);
        boolean plain = literal instanceof Literal.Text text
                && (word.equals("_" + session.clientCharset())
                        || (word.matches("n|_utf8|_utf8mb[34]|_latin1|_ascii|_binary")
                                && text.text().chars().allMatch(unit -> unit < 0x80)));
        return plain ? literal : new Literal.Computed();
    }

    private static Literal text(Tokens sql, SessionState session) {
        StringBuilder joined = new StringBuilder();
        while (sql.sees(Tokens.Kind.STRING)) {
            joined.append(sql.name());
        }
        String text = joined.toString();
        boolean mayBeNull = text.isEmpty() && session.mariaDb() && session.has(SessionState.EMPTY_STRING_IS_NULL);
        return session.conveys(text) && !mayBeNull ? new Literal.Text(text) : new Literal.Computed();
    }

    private static Literal hex(String digits) {
        return digits.chars().allMatch(HexFormat::isHexDigit)
                ? new Literal.Binary("0".repeat(digits.length() % 2) + digits)
                : new Literal.Computed();
    }

    private static Literal bits(String digits) {
        if (!digits.matches("[01]{1,64}")) {
            return new Literal.Computed();
        }
        int bytes = (digits.length() + Byte.SIZE - 1) / Byte.SIZE;
        return new Literal.Binary(HexFormat.of().toHexDigits(Long.parseUnsignedLong(digits, 2), 2 * bytes));
    }
}
