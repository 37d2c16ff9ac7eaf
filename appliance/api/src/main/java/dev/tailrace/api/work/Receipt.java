package dev.tailrace.api.work;

/**
 * Says that a report was taken.
 *
 * @param revision of the agent's {@link Work} at that time. A report renews a lease only for an agent that has this revision
 */
public record Receipt(String revision) {}
