package dev.tailrace.cli.cutover;

import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverScript;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.CutoverTarget;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.figures.Figures;
import java.util.List;
import java.util.function.Function;

/** A cut-over's report and its script, as they are printed. */
final class Printout {
    private record On<T>(String target, T it) {}

    private Printout() {}

    /** Throws unless it is a go. */
    static void report(Terminal terminal, Output output, String pipeline, Cutover cutover) {
        if (output.json()) {
            terminal.json(cutover);
        } else {
            cutover.steps()
                    .forEach(step -> terminal.result(mark(step.outcome())
                            + step.kind().title()
                            + (step.summary().isEmpty() ? "" : ": " + step.summary())));
            details(terminal, cutover.targets());
            terminal.result("");
            terminal.result(verdict(pipeline, cutover));
        }
        List<Fault> reasons = cutover.reasons();
        if (!reasons.isEmpty()) {
            // The last is what ended it, unless rows differ: that has an exit status of its own.
            Fault chief = reasons.stream()
                    .filter(reason -> reason.is(CompareFault.DRIFT_FOUND))
                    .findFirst()
                    .orElse(reasons.get(reasons.size() - 1));
            reasons.stream()
                    .filter(reason -> !reason.equals(chief))
                    .forEach(reason -> terminal.note("error: " + reason));
            throw new FaultException(chief);
        }
    }

    /** Only statements go to standard output, unless there are several targets to tell apart. */
    static void script(Terminal terminal, Output output, CutoverScript script) {
        if (output.json()) {
            terminal.json(script);
            return;
        }
        for (CutoverScript.Target target : script.targets()) {
            if (script.targets().size() > 1) {
                terminal.result("-- On " + target.target());
            }
            target.statements().forEach(statement -> terminal.verbatim(statement + ";\n"));
            if (target.statements().isEmpty()) {
                terminal.note("There is nothing to run on " + target.target() + ".");
            }
            target.unscripted()
                    .forEach(gap -> terminal.note("warning: No statement gives " + target.target() + " its "
                            + gap.item() + "." + (gap.detail() == null ? "" : " " + gap.detail())));
        }
    }

    private static void details(Terminal terminal, List<CutoverTarget> targets) {
        new Table<On<Gap>>()
                .text("LACKING", gap -> gap.it().item())
                .text("TARGET", On::target)
                .text("ACCEPTED", gap -> gap.it().accepted() ? "yes" : "no")
                .text("DETAIL", gap -> gap.it().detail())
                .section(terminal, each(targets, CutoverTarget::gaps));
        new Table<On<CounterMove>>()
                .text("COUNTER", move -> move.it().name())
                .text("TARGET", On::target)
                .figure("WAS", move -> move.it().was())
                .figure("NEXT", move -> move.it().next())
                .section(terminal, each(targets, CutoverTarget::counters));
        for (CutoverTarget target : targets) {
            if (target.unlisted() > 0) {
                terminal.result("and " + Figures.count(target.unlisted()) + " more on " + target.target());
            }
        }
        List<On<String>> notes = each(targets, CutoverTarget::notes);
        if (!notes.isEmpty()) {
            terminal.result("");
            notes.forEach(note -> terminal.result("Note on " + note.target() + ": " + note.it()));
        }
    }

    private static String verdict(String pipeline, Cutover cutover) {
        boolean go = cutover.state() == Cutover.State.GO;
        if (cutover.request().dryRun()) {
            return go
                    ? "Dry run: nothing stands in the way. Nothing was changed, so do not move the application yet."
                    : "Dry run: no-go.";
        }
        if (!go) {
            boolean wayBackFailed = cutover.steps().stream()
                    .anyMatch(step ->
                            step.kind() == CutoverStep.Kind.REVERSE && step.outcome() == CutoverStep.Outcome.FAILED);
            return wayBackFailed
                    ? "NO-GO: pipeline " + pipeline + " is stopped, and has no way back yet. Write to neither side."
                    : "NO-GO: keep the application on the source.";
        }
        return "GO: pipeline " + pipeline + " is stopped, and the application can move."
                + (cutover.reverse() == null ? "" : " Pipeline " + cutover.reverse() + " carries its writes back.");
    }

    private static String mark(CutoverStep.Outcome outcome) {
        return switch (outcome) {
            case PASSED -> "ok    ";
            case FAILED -> "FAIL  ";
            case PENDING, RUNNING, SKIPPED -> "skip  ";
        };
    }

    private static <T> List<On<T>> each(List<CutoverTarget> targets, Function<CutoverTarget, List<T>> part) {
        return targets.stream()
                .flatMap(target -> part.apply(target).stream().map(it -> new On<>(target.target(), it)))
                .toList();
    }
}
