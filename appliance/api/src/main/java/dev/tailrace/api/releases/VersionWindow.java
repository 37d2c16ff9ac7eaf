package dev.tailrace.api.releases;

/**
 * The releases of agents and brokers that may join.
 *
 * @param oldest the one that is in force
 */
public record VersionWindow(String appliance, String oldest, VersionPolicy policy) {}
