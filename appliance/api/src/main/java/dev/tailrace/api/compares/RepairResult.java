package dev.tailrace.api.compares;

import dev.tailrace.api.faults.Fault;
import java.util.List;

/**
 * What a repair did.
 *
 * @param repaired how many keys, counted once for each target
 * @param problems why any table that it was asked to mend still differs
 */
public record RepairResult(long repaired, List<Fault> problems) {}
