package dev.tailrace.api.brokers;

import java.util.Map;

/**
 * The agents that a broker may serve.
 *
 * @param agents each approved agent's name, by the fingerprint of its key
 */
public record Admissions(String revision, Map<String, String> agents) {}
