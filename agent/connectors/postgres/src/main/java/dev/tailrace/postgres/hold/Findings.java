package dev.tailrace.postgres.hold;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.TableFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.source.LogHold;
import java.util.ArrayList;
import java.util.List;

/** What one inspection has found so far. */
final class Findings {
    private final List<Fault> faults = new ArrayList<>();
    private final List<LogHold.Doubt> doubts = new ArrayList<>();
    private final List<TableName> altered = new ArrayList<>();

    /** Something that ends the whole pipeline. */
    void fault(Fault fault) {
        faults.add(fault);
    }

    void detached(TableName table, Fault fault) {
        doubts.add(new LogHold.Doubt(table, fault, true));
    }

    void changedUnlogged(TableName table, String message) {
        doubts.add(new LogHold.Doubt(table, TableFault.TABLE_CHANGED_UNLOGGED.fault(message), false));
    }

    void doubt(TableName table, String message) {
        doubts.add(new LogHold.Doubt(table, TableFault.TABLE_MAY_DIFFER.fault(message), false));
    }

    void altered(TableName table) {
        altered.add(table);
    }

    boolean isEmpty() {
        return faults.isEmpty() && doubts.isEmpty() && altered.isEmpty();
    }

    boolean hasFaults() {
        return !faults.isEmpty();
    }

    LogHold.Inspection with(String baseline) {
        return new LogHold.Inspection(baseline, List.copyOf(faults), List.copyOf(doubts), List.copyOf(altered));
    }
}
