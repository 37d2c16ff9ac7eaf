package dev.tailrace.engine.twoway;

import dev.tailrace.api.engines.Check;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.plan.Databases;
import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.source.SourceCatalog;
import dev.tailrace.spi.tables.TableDefinition;
import dev.tailrace.spi.target.Target;
import dev.tailrace.spi.target.TargetSession;
import java.util.ArrayList;
import java.util.List;

/** Judges whether a pipeline's source can be one of two sides. The partner's plan judges the other. */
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
            Tandem.crossingOf(session);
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
                problems.add(Check.failed("Table " + name, Keys.keyless(name)));
            }
        }
        problems.addAll(catalog.wholeOldRows(names));
        return problems;
    }
}
