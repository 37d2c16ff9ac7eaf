package dev.tailrace.api.compares;

import java.util.List;

/**
 * A page of differences. It may end before its limit, where keys are long.
 *
 * @param total how many the request's target and table have in all
 */
public record DifferenceList(List<Difference> differences, int total) {}
