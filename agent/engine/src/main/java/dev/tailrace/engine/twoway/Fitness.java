package dev.tailrace.engine.twoway;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.RuleFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.plan.Databases;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.changes.Row;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.tables.TableLayout;
import dev.tailrace.spi.target.Crossing;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.List;

/** What both directions need of a database. A plan judges its own source, the partner's judges the other, and both go on being held to it. */
public final class Fitness {
    private static final String SUBJECT = "Both directions";

    private Fitness() {}

    public static List<Check> problems(
            ResolvedPipeline pipeline, Databases databases, SourceCatalog catalog, List<TableDefinition> tables) {
        if (pipeline.spec().source().agent() != null || pipeline.targets().size() > 1) {
            return List.of(Check.failed(
                    SUBJECT,
                    ReverseFault.BOTH_WAYS_UNSUPPORTED.fault(
                            "Pipeline " + pipeline.spec().name() + " has a relay, or several targets.")));
        }
        try (Target side = databases.target(pipeline.source());
                TargetSession session = side.open(new Tenure(pipeline.id(), 0, 0))) {
            crossingOf(session);
        } catch (FaultException e) {
            return List.of(Check.failed(SUBJECT, e.fault()));
        }
        List<Check> problems = new ArrayList<>();
        List<TableName> names = new ArrayList<>();
        for (TableDefinition table : tables) {
            TableName name = table.layout().name();
            if (table.layout().hasKey()) {
                names.add(name);
            } else {
                problems.add(Check.failed("Table " + name, keyless(name)));
            }
        }
        catalog.wholeOldRows(names)
                .forEach(check -> problems.add(on(pipeline.source().name(), check)));
        return problems;
    }

    /** The same table, and the same statement, may be due on both sides. */
    private static Check on(String connection, Check check) {
        Fault fault = requireNonNull(check.fault());
        return Check.failed(
                connection + ": " + check.subject(),
                new Fault(fault.code(), fault.message(), "Run the statement on " + connection + "."),
                check.statements().toArray(String[]::new));
    }

    static Crossing crossingOf(TargetSession session) {
        return session.crossing()
                .orElseThrow(() -> ReverseFault.BOTH_WAYS_UNSUPPORTED.exception(
                        "One of the two databases is of an engine that cannot be written from both sides."));
    }

    static Fault keyless(TableName table) {
        return ReverseFault.BOTH_WAYS_UNSUPPORTED.fault(
                "Table " + table + " has no key, by which two writes could be known to be of one row.",
                "Give it a primary key on both sides, or leave it to a pipeline that runs one way.");
    }

    /** A write that stands replaces the other side's whole row. */
    static Row whole(Row row, TableLayout layout) {
        if (!row.isComplete()) {
            throw RuleFault.WHOLE_ROWS_NEEDED.exception(
                    "The log has a change of table " + layout.name()
                            + " without all of its values, which both directions need.",
                    "Stop the reverse pipeline, run what its plan lists, compare the two sides, and start it again.");
        }
        return row;
    }
}
