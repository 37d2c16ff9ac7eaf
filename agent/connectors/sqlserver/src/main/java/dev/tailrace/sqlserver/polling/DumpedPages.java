package dev.tailrace.sqlserver.polling;

import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.connection.Sql;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.pages.PageSource;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pages as the server has them in memory, so never older than a record that has been read. */
public record DumpedPages(KeptSession<Session> session) implements PageSource {
    private static final String DUMP = "DBCC PAGE (0, %d, %d, 2) WITH TABLERESULTS, NO_INFOMSGS";

    /** An address, up to five words in the order of their bytes, and then the same as text. */
    private static final Pattern LINE = Pattern.compile("\\p{XDigit}+: +((?:\\p{XDigit}{8} ?){1,5})");

    /** The page is past its file's end, or there is no such file, as after a shrink. */
    private static final Set<Integer> NO_SUCH_PAGE = Set.of(2560, 8968);

    @Override
    public Optional<PageImage> find(long id) {
        String hex = session.with("reading a page", open -> dump(open, id));
        return hex.length() != 2 * PageImage.BYTES
                ? Optional.empty()
                : Optional.of(new PageImage(Span.of(HexFormat.of().parseHex(hex))))
                        .filter(page -> page.id() == id);
    }

    @Override
    public void close() {}

    private static String dump(Session open, long id) throws SQLException {
        StringBuilder hex = new StringBuilder();
        try {
            Sql.each(open, DUMP.formatted(id >>> Integer.SIZE, Integer.toUnsignedLong((int) id)), List.of(), row -> {
                boolean ofBytes = String.valueOf(row.getString(2)).startsWith("Memory Dump");
                Matcher line = LINE.matcher(String.valueOf(row.getString(4)));
                if (ofBytes && line.lookingAt()) {
                    hex.append(line.group(1).replace(" ", ""));
                }
            });
        } catch (SQLException e) {
            if (!NO_SUCH_PAGE.contains(e.getErrorCode())) {
                throw e;
            }
        }
        return hex.toString();
    }
}
