package dev.tailrace.postgres.prepare;

import dev.tailrace.api.tables.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads types as {@code format_type} writes them. */
public final class Declarations {
    private static final String IDENTIFIER = "\"[^\"]*+(?:\"\"[^\"]*+)*+\"|[a-z_][a-z0-9_$]*+";

    /** An identifier, or two with a dot between them. */
    private static final Pattern NAME = Pattern.compile("(" + IDENTIFIER + ")(?:\\.(" + IDENTIFIER + "))?");

    /** The first alternative passes over quoted names, which may hold parentheses. */
    private static final Pattern MODIFIERS = Pattern.compile("\"[^\"]*\"|\\(([^)]*)\\)");

    private static final List<String> INTEGERS = List.of("smallint", "integer", "bigint");

    /** Types whose one modifier is an upper limit. {@code character} and {@code bit} pad to theirs. */
    private static final Pattern LIMITED =
            Pattern.compile("(character varying|bit varying|time(stamp)? with(out)? time zone|interval.*)(\\[])?");

    private static final int MICROSECONDS = 6;

    private Declarations() {}

    /** A declaration without its modifiers, and those. */
    private record Parts(String type, List<String> modifiers) {
        static Parts of(String declaration) {
            Matcher matcher = MODIFIERS.matcher(declaration);
            while (matcher.find()) {
                if (matcher.group(1) != null) {
                    return new Parts(
                            declaration.substring(0, matcher.start()) + declaration.substring(matcher.end()),
                            List.of(matcher.group(1).split(",", -1)));
                }
            }
            return new Parts(declaration, List.of());
        }

        int number(int index) {
            return Integer.parseInt(modifiers.get(index));
        }
    }

    /** Whether every value of one type is a value of another, with nothing rounded, cut or padded. Neither is a domain. */
    public static boolean fits(String source, String target) {
        Parts from = Parts.of(source);
        Parts to = Parts.of(target);
        if (source.equals(target)) {
            return true;
        }
        if (INTEGERS.contains(source)) {
            return INTEGERS.indexOf(target) > INTEGERS.indexOf(source);
        }
        if (target.equals("text") || target.equals("character varying")) {
            return source.equals("text") || source.equals("name") || from.type().equals("character varying");
        }
        if (target.equals("interval") || target.equals("interval(" + MICROSECONDS + ")")) {
            return source.startsWith("interval") && !source.endsWith("[]");
        }
        return from.type().equals(to.type()) && (to.modifiers().isEmpty() || isWider(from, to));
    }

    private static boolean isWider(Parts from, Parts to) {
        if (from.modifiers().isEmpty()) {
            return (to.type().startsWith("time") || to.type().startsWith("interval"))
                    && LIMITED.matcher(to.type()).matches()
                    && to.number(0) == MICROSECONDS;
        }
        if (to.type().equals("numeric") || to.type().equals("numeric[]")) {
            return to.number(1) >= from.number(1) && to.number(0) - to.number(1) >= from.number(0) - from.number(1);
        }
        return LIMITED.matcher(to.type()).matches() && to.number(0) >= from.number(0);
    }

    /** The type's schema and name, when the declaration is nothing but those. */
    static Optional<TableName> qualifiedName(String declaration) {
        Matcher matcher = NAME.matcher(declaration);
        return matcher.matches() && matcher.group(2) != null ? Optional.of(name(matcher)) : Optional.empty();
    }

    /** Every identifier in a text that holds no string literal. */
    static List<String> identifiers(String text) {
        return NAME.matcher(text)
                .results()
                .map(result -> unquote(result.group(1)))
                .toList();
    }

    /** Gives some qualified names another spelling, in a text that holds no string literal. */
    static String respell(String text, Map<TableName, String> spellings) {
        return NAME.matcher(text)
                .replaceAll(result -> Matcher.quoteReplacement(
                        result.group(2) == null
                                ? result.group()
                                : spellings.getOrDefault(name(result), result.group())));
    }

    private static TableName name(MatchResult result) {
        return new TableName(unquote(result.group(1)), unquote(result.group(2)));
    }

    private static String unquote(String identifier) {
        return identifier.startsWith("\"")
                ? identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"")
                : identifier;
    }
}
