package dev.tailrace.api.diagnostics;

import java.time.Instant;

/**
 * A record that capture could not read, saved on the agent. It may hold rows, so it stays there.
 *
 * @param file on the agent's machine
 */
public record RawLog(String file, long bytes, Instant keptUntil) {}
