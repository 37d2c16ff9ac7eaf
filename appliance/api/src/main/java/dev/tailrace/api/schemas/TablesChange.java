package dev.tailrace.api.schemas;

import java.util.List;

/**
 * Asks for tables to be added to a pipeline or removed from it, whatever its state. The others are not loaded again, and a removed
 * table keeps its rows on the targets. Of a pipeline that holds no load, only the patterns change.
 *
 * @param add patterns, which join the pipeline's
 * @param remove patterns over the tables that it has
 * @param create whether to create the added tables that a target lacks
 * @param emptyTargets confirms that added tables which hold rows on a target may be emptied
 */
public record TablesChange(
        List<String> add, List<String> remove, boolean create, boolean emptyTargets, boolean dryRun) {}
