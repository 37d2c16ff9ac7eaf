package dev.tailrace.api.reverse;

/**
 * The pipeline that runs the other way between the same two databases, on the same agent, while both have a load.
 *
 * @param since the load of the one that is the {@link Reverse}. Another value means that both begin afresh to keep versions
 * @param byCommitTime whether the later commit wins a conflict
 * @param sourceWins otherwise, and at a tie, whether this pipeline's source does. It is the opposite for the partner
 */
public record Partner(String id, String name, long since, boolean byCommitTime, boolean sourceWins) {}
