package dev.tailrace.api.compares;

import dev.tailrace.api.tables.TableName;
import java.util.List;

/**
 * Asks for a compare. While one is running, the answer is that one.
 *
 * @param tables by their names on the source; with none, all
 */
public record CompareRequest(List<TableName> tables) {}
