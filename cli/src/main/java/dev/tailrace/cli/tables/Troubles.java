package dev.tailrace.cli.tables;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.cli.terminal.Checklist;
import dev.tailrace.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;

/** Why tables are held or doubted, and what to do about each. */
public final class Troubles {
    private static final String INDENT = "  ";

    private Troubles() {}

    /** A paragraph for each table that has a fault or a review. */
    public static List<String> lines(String pipeline, List<SchemaList.Entry> entries) {
        List<String> lines = new ArrayList<>();
        for (SchemaList.Entry entry : entries) {
            TableProgress progress = entry.progress();
            SchemaReview review = progress == null ? null : progress.review();
            Fault fault = progress == null ? null : progress.fault();
            if (review != null) {
                lines.add("");
                lines.addAll(describe(entry, review));
                lines.add(INDENT + "Decide with: tailrace pipeline decide " + pipeline + " --table "
                        + forShell(entry.table()) + " --run, --skip or --resync");
            } else if (progress != null && fault != null) {
                lines.add("");
                lines.add(entry.table() + " on " + entry.target() + " is " + Text.word(progress.state()) + ".");
                lines.add(INDENT + fault.message() + " [" + fault.code() + "]");
                lines.add(INDENT + fault.remedy());
            }
        }
        return lines;
    }

    static List<String> describe(SchemaList.Entry entry, SchemaReview review) {
        List<String> lines = new ArrayList<>();
        lines.add(entry.table() + " on " + entry.target() + " waits for a decision (review " + review.id() + ").");
        lines.add(INDENT + review.summary());
        lines.add(INDENT + review.why());
        lines.addAll(Checklist.statements(review.statements(), INDENT + "    "));
        if (!review.changesKept()) {
            lines.add(INDENT + "The spool no longer has its changes, so every decision ends in a resync.");
        }
        return lines;
    }

    /** People paste the line, so a name must not be able to add to the command. */
    public static String forShell(TableName table) {
        String pattern = TablePattern.naming(table);
        return pattern.matches("[\\w.]+") ? pattern : "'" + pattern.replace("'", "'\\''") + "'";
    }
}
