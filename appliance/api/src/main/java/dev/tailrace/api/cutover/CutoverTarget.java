package dev.tailrace.api.cutover;

import java.util.List;

/**
 * What a cut-over found and did on one target.
 *
 * @param created how many indexes, foreign keys, checks and defaults it created; in a dry run, would create
 * @param gaps those that are not accepted first, at most {@link #MAX_LISTED}
 * @param counters those that it moved first, at most {@link #MAX_LISTED}
 * @param unlisted how many more gaps and counters there are
 * @param notes sentences on what could not be judged, and the like
 */
public record CutoverTarget(
        String target, int created, List<Gap> gaps, List<CounterMove> counters, int unlisted, List<String> notes) {
    public static final int MAX_LISTED = 2000;
}
