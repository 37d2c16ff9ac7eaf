package dev.tailrace.api.work;

import java.util.List;

/**
 * What an agent should do.
 *
 * @param assignments all of its pipelines that were ever started; one that is absent, and has not moved, has been deleted
 * @param moved the ids of the pipelines that other agents have. It gives up any of them without touching the source
 * @param jobs each is handed out once
 */
public record Work(String revision, List<Assignment> assignments, List<String> moved, List<JobOrder> jobs) {}
