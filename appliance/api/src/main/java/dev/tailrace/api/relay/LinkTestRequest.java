package dev.tailrace.api.relay;

/** Has one agent dial another. */
public record LinkTestRequest(String to) {}
