package dev.tailrace.cli.pipelines;

import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.terminal.Terminal;
import java.util.List;

/** Says what a change costs before it is made. */
public final class Consequences {
    /** Sends a change to the appliance. */
    interface Change {
        ApplyResult send(boolean dryRun, boolean confirmed);
    }

    private Consequences() {}

    /** Makes the change, once the user has agreed to any consequences. */
    static ApplyResult agreed(Terminal terminal, Confirmation confirmation, boolean dryRun, Change change) {
        try {
            ApplyResult result = change.send(dryRun, confirmation.given());
            warn(terminal, result.consequences());
            return result;
        } catch (FaultException e) {
            if (!e.fault().is(ApplianceFault.CHANGE_NOT_CONFIRMED)) {
                throw e;
            }
        }
        warn(terminal, change.send(true, false).consequences());
        confirmation.require(terminal, "The change has the consequences above.");
        return change.send(false, true);
    }

    public static void warn(Terminal terminal, List<Fault> consequences) {
        consequences.forEach(consequence -> terminal.note("warning: " + consequence));
    }
}
