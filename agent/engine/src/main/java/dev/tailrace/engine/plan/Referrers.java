package dev.tailrace.engine.plan;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.target.TargetCatalog;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A target's foreign keys do not act on a resync, so nothing but this keeps one from leaving rows without their parents. */
public final class Referrers {
    private Referrers() {}

    /**
     * Why a table must not be copied again.
     *
     * @param written the pipeline's tables on that target, which end as the source has them
     */
    public static Optional<Fault> refusal(TargetCatalog catalog, TableName table, Collection<TableName> written) {
        List<TableName> others = catalog.referrers(table).stream()
                .map(catalog.naming()::spell)
                .filter(referrer -> !written.contains(referrer))
                .toList();
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(SchemaFault.RESYNC_BREAKS_FOREIGN_KEY.fault("On the target, " + table
                        + " is referred to by " + Placements.list(others) + ", which the pipeline does not write."));
    }
}
