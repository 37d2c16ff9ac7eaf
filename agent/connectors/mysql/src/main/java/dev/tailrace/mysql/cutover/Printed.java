package dev.tailrace.mysql.cutover;

import static java.util.stream.Collectors.joining;

import dev.tailrace.mysql.catalog.CreateTable;
import dev.tailrace.mysql.connection.Flavor;
import java.util.Locale;
import java.util.regex.Pattern;

/** Expressions as the servers print them. */
final class Printed {
    private static final String QUOTED = "`[^`]*+`|'(?:[^'\\\\]|\\\\.)*+'";

    /** MySQL quotes a number that is a default, names the character set of each literal, and brackets every operation. */
    private static final Pattern TOKEN =
            Pattern.compile("'(-?\\d[\\d.]*+)'|(?:_\\w++)?(" + QUOTED + ")|\\(\\)|[^`']", Pattern.DOTALL);

    private static final Pattern LITERAL =
            Pattern.compile("`[^`]*+`|(_\\w++)?'((?:[^'\\\\]|\\\\.)*+)'", Pattern.DOTALL);

    private Printed() {}

    /** Whether two texts differ at most in what a server or its client's character set adds. */
    static boolean same(String one, String other) {
        return plain(one).equals(plain(other));
    }

    /** The catalog is kept in utf8mb3, and shows what does not fit as a question mark. MySQL also garbles a literal in another character set. */
    static boolean mayBeSpoiled(String text, Flavor flavor) {
        return LITERAL.matcher(text)
                .results()
                .filter(literal -> literal.group(2) != null)
                .anyMatch(literal -> {
                    boolean wide = literal.group(2).chars().anyMatch(unit -> unit >= 0x80);
                    return flavor == Flavor.MARIADB
                            ? literal.group(2).contains("?")
                            : literal.group(1) != null
                                    && (wide || literal.group(2).contains("?"));
                });
    }

    private static String plain(String text) {
        String plain = TOKEN.matcher(text)
                .results()
                .map(token -> token.group(1) != null
                        ? token.group(1)
                        : token.group(2) != null
                                ? token.group(2)
                                : token.group().equals("()")
                                        ? ""
                                        : token.group().toLowerCase(Locale.ROOT))
                .collect(joining());
        while (plain.startsWith("(") && CreateTable.find(plain, 1, ")") == plain.length() - 1) {
            plain = plain.substring(1, plain.length() - 1);
        }
        return plain;
    }
}
