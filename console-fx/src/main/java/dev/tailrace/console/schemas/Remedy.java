package dev.tailrace.console.schemas;

import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.SchemaReview;
import dev.tailrace.console.tables.TableOnTarget;
import java.util.List;

/**
 * A way out for a table that is out of step.
 *
 * @param effect what it will do, in a sentence or two
 */
record Remedy(Kind kind, String effect) {
    enum Kind {
        RUN,
        SKIP,
        COMPARE,
        RESYNC,
        REMOVE
    }

    /** None for a table that needs no operator. */
    static List<Remedy> of(TableOnTarget table) {
        SchemaReview review = table.review();
        if (review != null) {
            return decisions(review, table.target());
        }
        Remedy compare = new Remedy(
                Kind.COMPARE,
                "Reads the table on both sides, and changes nothing. If every row is equal, it is in step again.");
        Remedy resync = new Remedy(
                Kind.RESYNC, "Copies every row to " + table.target() + " again, while the other tables stream.");
        return switch (table.standing()) {
            case DOUBTED -> List.of(compare, resync);
            case HELD ->
                List.of(
                        resync,
                        new Remedy(Kind.REMOVE, "Takes the table out of the pipeline. Its rows stay on the targets."));
            default -> List.of();
        };
    }

    private static List<Remedy> decisions(SchemaReview review, String target) {
        String statements = review.statements().size() == 1 ? "the statement" : "the statements";
        String then =
                review.changesKept() ? ", then goes on from where the table waited." : ", then copies every row again.";
        Remedy skip = new Remedy(
                Kind.SKIP,
                "Leaves the table on " + target + " as it is" + then + " Choose it if you have altered that yourself.");
        Remedy resync = new Remedy(
                Kind.RESYNC, "Makes the table on " + target + " like the source's, and copies every row again.");
        return review.statements().isEmpty()
                ? List.of(skip, resync)
                : List.of(
                        new Remedy(
                                Kind.RUN, "Runs " + statements + " on " + target + then + " Old rows are not checked."),
                        skip,
                        resync);
    }

    /** Of a remedy for a review. */
    Decision.Choice choice() {
        return Decision.Choice.valueOf(kind.name());
    }
}
