package dev.tailrace.agent.storage;

import dev.tailrace.api.work.Assignment;
import java.util.List;
import java.util.Set;

/**
 * What the appliance last said that an agent has. The two parts are stored as one, because a pipeline that is in neither
 * counts as deleted, and is cleaned from its source.
 *
 * @param moved the ids of the pipelines that other agents have
 */
public record Assigned(List<Assignment> assignments, Set<String> moved) {}
