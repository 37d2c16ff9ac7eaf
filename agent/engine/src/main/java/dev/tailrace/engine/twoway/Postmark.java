package dev.tailrace.engine.twoway;

import dev.tailrace.spi.changes.Position;
import java.util.HexFormat;
import java.util.stream.Stream;

/**
 * What one pipeline writes into a database's log for the pipeline that reads it. That one drops the changes of any transaction with
 * such a mark, so none echoes.
 *
 * <pre>
 * 1 | the reader's id | kind | detail
 * </pre>
 */
public record Postmark(Kind kind, String detail) {
    private static final String VERSION = "1";

    enum Kind {
        /** It comes before a transaction's first change. */
        ECHO,
        /** The detail is where the last transaction that has been applied ends in the other log. */
        APPLIED,
        /** Whoever reads it has read all that was committed before it was written. */
        BEACON
    }

    static final Postmark ECHO = new Postmark(Kind.ECHO, "");

    /** How every mark for a pipeline begins. */
    public static String address(String pipelineId) {
        return VERSION + "|" + pipelineId + "|";
    }

    static Postmark applied(Position position) {
        return new Postmark(Kind.APPLIED, HexFormat.of().formatHex(position.bytes()));
    }

    /** Reads one that has an address. Any user of the database can write a mark, so one that makes no sense only hides an echo. */
    static Postmark read(String text) {
        String[] parts = text.split("\\|", 4);
        return Stream.of(Kind.values())
                .filter(kind -> parts.length == 4 && kind.name().equals(parts[2]))
                .filter(kind -> kind != Kind.APPLIED || parts[3].matches("(?:\\p{XDigit}{2})++"))
                .findFirst()
                .map(kind -> new Postmark(kind, parts[3]))
                .orElse(ECHO);
    }

    String to(String pipelineId) {
        return address(pipelineId) + kind + "|" + detail;
    }
}
