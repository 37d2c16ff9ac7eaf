package dev.tailrace.api.alerts;

import java.util.List;

/** Every open alert, the gravest first, and then the 200 that were resolved last. */
public record AlertList(List<Alert> alerts) {}
