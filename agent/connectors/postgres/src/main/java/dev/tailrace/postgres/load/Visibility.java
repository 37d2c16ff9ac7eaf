package dev.tailrace.postgres.load;

import dev.tailrace.api.faults.PipelineFault;
import java.util.Arrays;
import java.util.function.LongPredicate;

/**
 * The transactions that a snapshot sees, from its text form {@code xmin:xmax:running,running}. The stream gives the low 32 bits
 * of an id, which are compared around the circle, as the server does.
 */
public final class Visibility implements LongPredicate {
    private final int next;
    private final int[] running;

    public Visibility(String snapshot) {
        if (!snapshot.matches("\\d{1,18}:\\d{1,18}:(\\d{1,18}(?:,\\d{1,18})*+)?")) {
            throw PipelineFault.LEDGER_LOST.exception("The ledger's record of a snapshot is damaged.");
        }
        String[] parts = snapshot.split(":", -1);
        next = (int) Long.parseLong(parts[1]);
        running = parts[2].isEmpty()
                ? new int[0]
                : Arrays.stream(parts[2].split(",", -1))
                        .mapToInt(id -> (int) Long.parseLong(id))
                        .sorted()
                        .toArray();
    }

    @Override
    public boolean test(long transactionId) {
        int id = (int) transactionId;
        return id - next < 0 && Arrays.binarySearch(running, id) < 0;
    }
}
