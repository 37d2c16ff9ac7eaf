package dev.tailrace.api.pairs;

import java.util.List;

/** Pairs, by the name of the primary. */
public record PairList(List<PairView> pairs) {}
