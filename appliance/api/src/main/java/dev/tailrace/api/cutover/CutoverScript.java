package dev.tailrace.api.cutover;

import java.util.List;

/** The statements that would create the indexes, foreign keys, checks and defaults that each target lacks. */
public record CutoverScript(List<Target> targets) {
    /**
     * One target's part.
     *
     * @param statements in order, with no closing semicolon
     * @param unscripted what it lacks and no statement creates, such as everything on a target of another engine
     */
    public record Target(String target, List<String> statements, List<Gap> unscripted) {}
}
