package dev.tailrace.api.relay;

import dev.tailrace.api.engines.Check;
import java.util.List;

/**
 * What came of dialling an apply agent.
 *
 * @param steps name, TCP, TLS and identity, up to the first that failed
 */
public record LinkTest(String address, List<Check> steps) {}
