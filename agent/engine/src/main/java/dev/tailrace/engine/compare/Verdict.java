package dev.tailrace.engine.compare;

import dev.tailrace.api.compares.Difference;
import dev.tailrace.api.compares.Drift;
import java.util.List;

/**
 * What came of comparing one table on one target.
 *
 * @param more whether rows differ beside those listed
 */
record Verdict(long sourceRows, long targetRows, List<Listing.Mismatch> mismatches, boolean more) {
    static Verdict equal(long rows) {
        return new Verdict(rows, rows, List.of(), false);
    }

    boolean isEqual() {
        return mismatches.isEmpty();
    }

    Drift drift() {
        return new Drift(
                count(Difference.Kind.MISSING), count(Difference.Kind.EXTRA), count(Difference.Kind.DIFFERING), more);
    }

    private long count(Difference.Kind kind) {
        return mismatches.stream()
                .filter(row -> row.kind() == kind)
                .mapToLong(Listing.Mismatch::copies)
                .sum();
    }
}
