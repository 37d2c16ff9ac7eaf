package dev.tailrace.api.pipelines;

/**
 * Asks for a start or a reload.
 *
 * @param emptyTargets confirms that a new load may empty target tables that hold rows, and its plan's consequences
 */
public record StartRequest(boolean emptyTargets) {}
