package dev.tailrace.mysql.apply;

import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.mysql.connection.Sql;
import dev.tailrace.mysql.prepare.Family;
import dev.tailrace.mysql.prepare.Reshaping;
import dev.tailrace.mysql.prepare.TargetTable;
import java.util.Set;

/**
 * Shows that a change of a column's type keeps its values. Even in strict mode ALTER TABLE rounds numbers and times, pads bytes and
 * trims spaces, and it cannot be undone. So the values are first converted in a temporary table.
 */
final class Conversions {
    /** These compare exactly within their family, however many digits each type has. */
    private static final Set<Family> ORDERED =
            Set.of(Family.EXACT_NUMBER, Family.FLOAT, Family.BIT, Family.TIME, Family.DATE_AND_TIME);

    private Conversions() {}

    static void prove(TableName table, Reshaping.Conversion conversion, Stage stage, Conversation conversation) {
        TargetTable.Field from = conversion.from();
        TargetTable.Field to = conversion.to();
        String doing = "trying a new type on column " + from.name() + " of table " + table;
        String column = Sql.quote(from.name());
        String values = " FROM " + Sql.quote(table) + " WHERE NOT " + from.isNull();
        if (!finds("SELECT 1" + values, conversation, doing)) {
            return;
        }
        boolean ordered = family(from) == family(to) && ORDERED.contains(family(to));
        stage.replace(
                Stage.NAME,
                "n BIGINT AUTO_INCREMENT PRIMARY KEY, given " + (ordered ? from.sql() : "BINARY(64)") + " NULL, taken "
                        + to.sql() + " NULL",
                doing);
        conversation.execute(
                "INSERT INTO " + Stage.NAME + " (given, taken) SELECT " + (ordered ? column : image(from, column))
                        + ", " + column + values,
                doing);
        String same = ordered
                ? family(to) == Family.FLOAT ? "given * 1E0 = taken * 1E0" : "given = taken"
                : "given = " + image(to, "taken");
        boolean changes =
                finds("SELECT 1 FROM " + Stage.NAME + " WHERE (" + same + ") IS NOT TRUE", conversation, doing);
        conversation.execute("DROP TEMPORARY TABLE " + Stage.NAME, doing);
        if (changes) {
            throw TableFault.VALUE_DOES_NOT_FIT.exception(
                    "Column " + from.name() + " of table " + table + " holds a value that would change as "
                            + to.declaration() + ".",
                    "Resync the table, so that it gets the values that the source has now.");
        }
    }

    /** A digest of its bytes, or else of its text. */
    private static String image(TargetTable.Field field, String value) {
        String text = switch (family(field)) {
            case BYTES, STRUCTURE -> "CAST(" + value + " AS BINARY)";
            // A FLOAT prints six digits, and as a double all of them.
            case FLOAT -> value + " * 1E0";
            case BIT -> value + " + 0";
            default -> "CONVERT(" + value + " USING utf8mb4)";
        };
        return "CAST(SHA2(" + text + ", 256) AS BINARY)";
    }

    /** A date is a time at midnight. A type that is not known is judged by its text. */
    private static Family family(TargetTable.Field field) {
        Family family = field.type().map(type -> Family.of(type.kind())).orElse(Family.TEXT);
        return family == Family.DATE ? Family.DATE_AND_TIME : family;
    }

    private static boolean finds(String query, Conversation conversation, String doing) {
        return !conversation
                .jdbc(doing, connection -> Sql.list(connection, query + " LIMIT 1", row -> true))
                .isEmpty();
    }
}
