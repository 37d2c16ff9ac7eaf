package dev.tailrace.api.configuration;

import dev.tailrace.api.faults.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became, or would become, of each connection and pipeline.
 *
 * @param consequences what it costs a pipeline or leaves on a source, and so must be confirmed
 */
public record ApplyResult(List<Item> items, List<Fault> consequences) {
    public record Item(Kind kind, String name, Action action, List<Difference> differences) {}

    public enum Kind {
        CONNECTION,
        PIPELINE
    }

    public enum Action {
        CREATED,
        UPDATED,
        UNCHANGED
    }

    /** One setting that differs. A password is named and never shown. */
    public record Difference(
            String setting,
            @Nullable String before,
            @Nullable String after) {}
}
