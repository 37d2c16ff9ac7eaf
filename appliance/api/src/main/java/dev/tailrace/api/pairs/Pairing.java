package dev.tailrace.api.pairs;

import dev.tailrace.api.connections.ConnectionSpec;
import java.util.List;

/**
 * What either agent of a pair is told of it.
 *
 * @param leaseMillis it works for this long from the sending of each report that the appliance takes
 * @param connections for a standby, those that it would use after a takeover, without their stored passwords
 */
public record Pairing(long leaseMillis, List<ConnectionSpec> connections) {}
