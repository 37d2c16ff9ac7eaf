package dev.tailrace.engine.cutover;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.spi.cutover.Places;
import dev.tailrace.spi.cutover.TargetCutover;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One target, while a task works on it.
 *
 * @param tables the pipeline's, under their names there
 * @param progress takes a sentence on what is being done
 */
record Site(String name, TargetCutover target, Places places, List<TableName> tables, Consumer<String> progress) {
    private static final int ATTEMPTS = 3;

    /**
     * Makes a change, and again if it loses a lock to the stream.
     *
     * @return why the target refused it
     * @throws FaultException when the target itself is in trouble
     */
    Optional<Fault> attempt(Runnable change) {
        for (int attempt = 1; ; attempt++) {
            try {
                change.run();
                return Optional.empty();
            } catch (FaultException e) {
                boolean busy = e.fault().is(ConnectionFault.SERVER_BUSY);
                if (!busy && e.fault().recovery() == Recovery.TRANSIENT) {
                    throw e;
                }
                if (!busy || attempt == ATTEMPTS) {
                    return Optional.of(e.fault());
                }
            }
        }
    }
}
