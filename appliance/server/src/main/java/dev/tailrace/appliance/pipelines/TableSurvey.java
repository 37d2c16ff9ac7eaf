package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.schemas.TablesResult;
import dev.tailrace.api.schemas.TablesResult.Outcome;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.tables.TablePatterns;
import dev.tailrace.api.work.ResolvedPipeline;
import java.util.List;

/** A change of the patterns of a pipeline that holds a load, and as much as is known yet of the tables that it adds. */
public final class TableSurvey {
    final StoredPipeline before;
    final ResolvedPipeline after;
    /** {@link #after}, for the agent that reads the source. */
    final ResolvedPipeline atSource;

    final List<TableName> held;
    final TablePatterns patterns;
    final Addition addition;

    TableSurvey(
            StoredPipeline before,
            ResolvedPipeline after,
            ResolvedPipeline atSource,
            List<TableName> held,
            Addition addition) {
        this.before = before;
        this.after = after;
        this.atSource = atSource;
        this.held = held;
        this.patterns = new TablePatterns(after.spec().tables());
        this.addition = addition;
    }

    public String pipeline() {
        return before.name();
    }

    public List<Fault> consequences() {
        return addition.consequences();
    }

    /** Throws every reason why the tables cannot be added, under the code of the first. */
    public void requireUnblocked() {
        Addition.refuseFor(
                addition.blockers(), "Pipeline " + pipeline() + " cannot take its new tables, so nothing was applied.");
    }

    /** What comes of it, given what the user has agreed to. */
    public TablesResult result(boolean create, boolean confirmed) {
        List<TableName> added = addition.plan().tables();
        Outcome outcome;
        if (!addition.blockers().isEmpty()) {
            outcome = Outcome.REFUSED;
        } else if (!create && !addition.missing().isEmpty()) {
            outcome = Outcome.NEEDS_TABLES;
        } else if (!confirmed && !consequences().isEmpty()) {
            outcome = Outcome.NEEDS_CONFIRMATION;
        } else {
            outcome = added.isEmpty() && patterns.texts().equals(before.spec().tables())
                    ? Outcome.UNCHANGED
                    : Outcome.CHANGED;
        }
        return new TablesResult(outcome, added, removed(), addition.plan());
    }

    TableSurvey with(Addition found) {
        return new TableSurvey(before, after, atSource, held, found);
    }

    List<TableName> kept() {
        return held.stream().filter(patterns::selects).toList();
    }

    List<TableName> removed() {
        return held.stream().filter(table -> !patterns.selects(table)).toList();
    }
}
