package dev.tailrace.api.cutover;

/** What an agent does for a cut-over. Each can be repeated. */
public enum CutoverTask {
    /** Finds what the targets lack. */
    SURVEY,
    /** Creates the parts of tables that they lack, and then surveys. */
    CREATE,
    /** Looks for open writers on the source, and reads its counters. */
    LISTEN,
    /** Finds where the targets' counters should stand. */
    COUNT,
    /** Moves them there. */
    ADVANCE
}
