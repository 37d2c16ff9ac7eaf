package dev.tailrace.engine.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.tables.TableName;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What a lane remembers of copies that failed. Work that is cut off may or may not have committed, so the lane begins again from the
 * ledger, and acts on these then. It is safe for use by many threads.
 */
final class Setbacks {
    /** How many copies in a row may be overtaken by their tables' changes, or fail with no table to blame. */
    private static final int RETRIES = 10;

    private final Map<TableName, Fault> toHold = new LinkedHashMap<>();
    private final Set<TableName> suspects = new HashSet<>();
    private int retries;
    private boolean restartAsked;

    /** Whether a fault says that a table changed under its copy. */
    static boolean isOvertaken(Fault fault) {
        return fault.is(PipelineFault.SCHEMA_CHANGED) || fault.is(PipelineFault.TABLE_REWRITTEN);
    }

    synchronized boolean mayRetry() {
        return retries++ < RETRIES;
    }

    synchronized void copied() {
        retries = 0;
    }

    synchronized void hold(Collection<TableName> tables, Fault fault) {
        tables.forEach(table -> toHold.put(table, fault));
        retries = 0;
    }

    /** Tables that failed to catch up together do so one by one, which shows whose fault it was. */
    synchronized void failedToJoin(Collection<TableName> tables, Fault fault) {
        if (tables.size() == 1) {
            suspects.removeAll(tables);
            hold(tables, fault);
        } else {
            suspects.addAll(tables);
        }
    }

    synchronized boolean isSuspect(TableName table) {
        return suspects.contains(table);
    }

    synchronized Map<TableName, Fault> takeHolds() {
        Map<TableName, Fault> taken = new LinkedHashMap<>(toHold);
        toHold.clear();
        return taken;
    }

    synchronized void askRestart() {
        restartAsked = true;
    }

    synchronized boolean takeRestart() {
        boolean asked = restartAsked;
        restartAsked = false;
        return asked;
    }
}
