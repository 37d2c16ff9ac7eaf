package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.appliance.store.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the pipelines that would send one's changes back to where they were made, without being its counterpart. It goes by the names
 * of connections. A pipeline and its own way back take their turns in {@link Directions}.
 */
final class Loops {
    private record Hop(String source, TableName read, String target, TableName written) {
        Hop back() {
            return new Hop(/* source= */ target, /* read= */ written, /* target= */ source, /* written= */ read);
        }
    }

    private Loops() {}

    static List<Fault> ofPlan(Sql sql, StoredPipeline pipeline, PipelinePlan plan) {
        Map<String, PipelinePlan.Written> written = new HashMap<>();
        for (PipelinePlan.TargetPlan target : plan.targets()) {
            if (target.written() != null) {
                written.put(target.connection(), target.written());
            }
        }
        return closing(sql, pipeline, hops(pipeline, plan.tables(), written));
    }

    static List<Fault> ofLoad(Sql sql, StoredPipeline pipeline) {
        return closing(sql, pipeline, hops(sql, pipeline));
    }

    private static List<Fault> closing(Sql sql, StoredPipeline pipeline, Set<Hop> own) {
        String source = pipeline.spec().source().connection();
        String counterpart = Directions.of(sql, pipeline)
                .map(both -> both.other(pipeline).id())
                .orElse(null);
        List<Fault> faults = new ArrayList<>();
        for (StoredPipeline other : PipelineRows.all(sql)) {
            if (other.holdsLoad()
                    && other.spec().targetNames().contains(source)
                    && !other.id().equals(counterpart)) {
                List<TableName> returned = hops(sql, other).stream()
                        .filter(hop -> own.contains(hop.back()))
                        .map(Hop::written)
                        .sorted()
                        .toList();
                if (!returned.isEmpty()) {
                    faults.add(
                            ReverseFault.REVERSE_OUT_OF_TURN.fault(
                                    "Pipeline " + other.name() + " leads " + TargetTables.list(returned) + " back to "
                                            + source + ", so each change would go round without end.",
                                    "Stop that pipeline. For both directions, give one pipeline a way back with tailrace pipeline reverse."));
                }
            }
        }
        return faults;
    }

    private static Set<Hop> hops(Sql sql, StoredPipeline pipeline) {
        LoadTables load = LoadTables.read(sql, pipeline);
        return hops(pipeline, load.tables(), load.writtenOn(pipeline.assigned().targetNames()));
    }

    private static Set<Hop> hops(
            StoredPipeline pipeline, List<TableName> tables, Map<String, PipelinePlan.Written> written) {
        String source = pipeline.spec().source().connection();
        Set<Hop> hops = new HashSet<>();
        written.forEach((target, there) -> {
            for (int index = 0; index < Math.min(tables.size(), there.tables().size()); index++) {
                hops.add(new Hop(
                        source, tables.get(index), target, there.tables().get(index)));
            }
        });
        return hops;
    }
}
