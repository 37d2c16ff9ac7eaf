package dev.tailrace.cli.tables;

import dev.tailrace.api.SchemaRoutes;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.SchemaFault;
import dev.tailrace.api.schemas.SchemaList;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.files.Spelling;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds among a pipeline's tables those that a user means: by {@code schema.table}, by a pattern, or by a name that only one has. */
public final class TableChoice {
    public static final String HELP =
            "By its name on the source: schema.table, or the name alone where only one table has it.";

    private final String pipeline;
    private final Set<TableName> tables = new TreeSet<>();

    TableChoice(String pipeline, SchemaList list) {
        this.pipeline = pipeline;
        list.tables().forEach(entry -> tables.add(entry.table()));
    }

    /** All that any of the words stand for. */
    public static List<TableName> all(ApplianceClient appliance, String pipeline, List<String> words) {
        if (words.isEmpty()) {
            return List.of();
        }
        var choice = new TableChoice(pipeline, appliance.callFor(SchemaRoutes.LIST, pipeline));
        return words.stream()
                .flatMap(word -> choice.matching(word).stream())
                .distinct()
                .toList();
    }

    public static @Nullable TableName one(ApplianceClient appliance, String pipeline, @Nullable String word) {
        return word == null
                ? null
                : new TableChoice(pipeline, appliance.callFor(SchemaRoutes.LIST, pipeline)).one(word);
    }

    TableName one(String word) {
        return only(word, matching(word));
    }

    List<TableName> matching(String word) {
        var pattern = new TablePattern(word);
        if (tables.isEmpty()) {
            // The pipeline holds no load, and the appliance says best what that means for the request.
            return List.of(pattern.onlyName().orElseThrow());
        }
        List<TableName> matched = where(pattern::matches);
        if (!matched.isEmpty()) {
            return matched;
        }
        List<TableName> named =
                where(table -> table.name().equals(word) || table.toString().equals(word));
        if (named.isEmpty()) {
            Set<String> known = tables.stream()
                    .map(table -> word.contains(".") ? table.toString() : table.name())
                    .collect(Collectors.toCollection(TreeSet::new));
            throw SchemaFault.TABLE_NOT_IN_PIPELINE.exception("Pipeline " + pipeline + " has no table \"" + word + "\""
                    + Spelling.nearest(word, known)
                            .map(nearest -> "; the nearest is \"" + nearest + "\".")
                            .orElse("."));
        }
        return List.of(only(word, named));
    }

    private List<TableName> where(Predicate<TableName> condition) {
        return tables.stream().filter(condition).toList();
    }

    private static TableName only(String word, List<TableName> found) {
        if (found.size() > 1) {
            throw ClientFault.WRONG_USAGE.exception(
                    "\"" + word + "\" stands for " + found.size() + " tables.",
                    "Name one, such as " + TablePattern.naming(found.get(0)) + " or "
                            + TablePattern.naming(found.get(1)) + ".");
        }
        return found.get(0);
    }
}
