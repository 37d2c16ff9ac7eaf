package dev.tailrace.appliance.configuration;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePattern;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.appliance.names.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks that a pipeline can have a way back, and that another is that. */
final class ReverseRules {
    /** The settings of a rule that leave a table's columns and rows as they are. */
    private static final Set<String> NAMING = Set.of("table", "schema", "rename");

    private final List<EngineDescriptor> engines;
    private final Function<String, Optional<ConnectionSpec>> connections;

    ReverseRules(List<EngineDescriptor> engines, Function<String, Optional<ConnectionSpec>> connections) {
        this.engines = engines;
        this.connections = connections;
    }

    static FaultException second(String first, String one, String other) {
        return ReverseFault.REVERSE_MISMATCH.exception(
                "Pipeline " + first + " would have two ways back, " + one + " and " + other + ".", "Keep one of them.");
    }

    void requireReversible(PipelineSpec first) {
        String cannot = "Pipeline " + first.name() + " can have no way back, because ";
        Reverse own = first.reverse();
        if (own != null) {
            throw ReverseFault.NOT_REVERSIBLE.exception(
                    cannot + "it is itself the way back of pipeline " + own.of() + ".", "Stop it, and start that one.");
        }
        Optional<String> reason = first.targets().size() != 1
                ? Optional.of("it has several targets")
                : whyNot(first.targetNames().get(0), Role.SOURCE)
                        .or(() -> whyNot(first.source().connection(), Role.TARGET))
                        .or(() -> alteration(first.targets().get(0))
                                .map(setting -> "its " + setting + " cannot be undone"));
        if (reason.isPresent()) {
            throw ReverseFault.NOT_REVERSIBLE.exception(cannot + reason.get() + ".");
        }
    }

    void check(PipelineSpec first, PipelineSpec back) {
        requireReversible(first);
        String from = first.targetNames().get(0);
        String to = first.source().connection();
        if (!back.source().connection().equals(from) || !back.targetNames().equals(List.of(to))) {
            throw mismatch(first, back, "it does not lead from " + from + " to " + to + " alone");
        }
        alteration(back.targets().get(0)).ifPresent(setting -> {
            throw mismatch(first, back, "its " + setting + " does more than name tables");
        });
        if (requireNonNull(back.reverse()).conflicts() != null) {
            checkBothWays(first, back);
        }
    }

    /** As far as patterns tell. What a star matches beyond these is known only to the plan before a start. */
    static void checkTables(PipelineSpec first, PipelineSpec back, Set<TableName> onTarget) {
        var patterns = new TablePatterns(back.tables());
        onTarget.stream().filter(table -> !patterns.selects(table)).findFirst().ifPresent(table -> {
            throw mismatch(first, back, "it leaves out " + Names.quote(table.toString()));
        });
        patterns.inclusions().stream()
                .flatMap(text -> new TablePattern(text).onlyName().stream())
                .filter(table -> !onTarget.isEmpty() && patterns.selects(table) && !onTarget.contains(table))
                .findFirst()
                .ifPresent(table -> {
                    throw mismatch(first, back, "the other does not write " + Names.quote(table.toString()));
                });
    }

    private static void checkBothWays(PipelineSpec first, PipelineSpec back) {
        String both = "Pipelines " + first.name() + " and " + back.name() + " run in both directions, ";
        if (Stream.of(first.captureAgent(), back.agent(), back.captureAgent())
                .anyMatch(agent -> !agent.equals(first.agent()))) {
            throw ReverseFault.BOTH_WAYS_UNSUPPORTED.exception(
                    both + "which takes one agent and no relay.",
                    "Give both the same agent. tailrace pipeline move moves the two together.");
        }
        for (PipelineSpec spec : List.of(first, back)) {
            if (spec.addNewTables() != null || spec.compareSettings().repairUpTo() != null) {
                throw ReverseFault.BOTH_WAYS_FIXED.exception(
                        both + "so neither may add tables or repair rows by itself.",
                        "Take add-new-tables and repair-up-to out of pipeline " + spec.name() + ".");
            }
        }
    }

    private Optional<String> whyNot(String connection, Role role) {
        String engine = connections.apply(connection).orElseThrow().engine();
        return Subject.connection(connection)
                        .engine(engines, engine)
                        .defaultMode(role)
                        .isPresent()
                ? Optional.empty()
                : Optional.of(connection + " is a " + engine + " connection, which cannot be a "
                        + role.name().toLowerCase(Locale.ROOT));
    }

    /** The first setting that changes columns or rows, as a pipeline file spells it. */
    private static Optional<String> alteration(PipelineSpec.TargetSpec target) {
        return Stream.of(
                        Stream.ofNullable(target.nameCase()).map(any -> "name-case"),
                        target.mappings().settings().keySet().stream().map(key -> "mapping of " + key),
                        target.allRules().stream()
                                .flatMap(rule -> rule.settings().keySet().stream())
                                .filter(key -> !NAMING.contains(key))
                                .map(key -> "rule with " + key))
                .flatMap(settings -> settings)
                .findFirst();
    }

    private static FaultException mismatch(PipelineSpec first, PipelineSpec back, String reason) {
        return ReverseFault.REVERSE_MISMATCH.exception("Pipeline " + back.name() + " is no way back of pipeline "
                + first.name() + ", because " + reason + ".");
    }
}
