package dev.tailrace.appliance.pipelines;

import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.appliance.agents.Agents;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What capture agents say of the pipelines that they relay. Only a release of the source's log is stored. */
public final class CaptureReports {
    private final Store store;
    private final Agents agents;
    private final Map<String, Latest> latest = new ConcurrentHashMap<>();

    private record Latest(String agent, RelayProgress progress) {}

    public CaptureReports(Store store, Agents agents) {
        this.store = store;
        this.agents = agents;
    }

    /** Ignores what is said of a pipeline that is not the agent's to capture. */
    public void take(String agent, Map<String, RelayProgress> captures) {
        if (!captures.isEmpty()
                && !store.read(sql -> hear(sql, agent, captures)).isEmpty()) {
            store.change(sql -> hear(sql, agent, captures).forEach(pipeline -> PipelineRows.update(sql, pipeline)));
        }
    }

    Optional<RelayStatus> status(Sql sql, StoredPipeline pipeline) {
        return Optional.ofNullable(pipeline.spec().source().agent())
                .map(agent -> new RelayStatus(
                        agent,
                        agents.presence(sql, agent),
                        agents.relayAddress(sql, pipeline.agent()).orElse(null),
                        Optional.ofNullable(latest.get(pipeline.id()))
                                .filter(last -> last.agent().equals(agent))
                                .map(Latest::progress)
                                .orElse(null)));
    }

    void forget(StoredPipeline pipeline) {
        latest.remove(pipeline.id());
    }

    /** The capture agent's figures are the fresher, and a release by either end counts. */
    static @Nullable SourceLog merged(@Nullable SourceLog applying, @Nullable SourceLog capturing) {
        if (capturing == null || applying == null) {
            return capturing == null ? applying : capturing;
        }
        return new SourceLog(
                capturing.bytes(),
                capturing.held(),
                capturing.limitBytes(),
                capturing.secondsToLimit(),
                capturing.released() || applying.released());
    }

    /** Returns the pipelines that have changed by it. */
    private List<StoredPipeline> hear(Sql sql, String agent, Map<String, RelayProgress> captures) {
        List<StoredPipeline> changed = new ArrayList<>();
        for (StoredPipeline pipeline : PipelineRows.capturedBy(sql, agent)) {
            RelayProgress progress = captures.get(pipeline.id());
            if (progress != null) {
                latest.put(pipeline.id(), new Latest(agent, progress));
                Footing heard = pipeline.footing().hear(progress);
                if (pipeline.canResume() && !heard.equals(pipeline.footing())) {
                    changed.add(pipeline.with(heard));
                }
            }
        }
        return changed;
    }
}
