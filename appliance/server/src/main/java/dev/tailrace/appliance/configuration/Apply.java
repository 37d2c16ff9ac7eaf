package dev.tailrace.appliance.configuration;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.appliance.agents.AgentWatch;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.pipelines.Pipelines;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a configuration in one transaction, then tells the agents that it concerns. */
public final class Apply {
    private static final Logger LOG = LoggerFactory.getLogger(Apply.class);

    private final Store store;
    private final Engines engines;
    private final Connections connections;
    private final Pipelines pipelines;
    private final AgentWatch watch;

    private record Applied(ApplyResult result, Set<String> agents) {}

    public Apply(Store store, Engines engines, Connections connections, Pipelines pipelines, AgentWatch watch) {
        this.store = store;
        this.engines = engines;
        this.connections = connections;
        this.pipelines = pipelines;
        this.watch = watch;
    }

    public void bind(Router router) {
        router.bind(Routes.APPLY, this::apply);
        router.bind(Routes.MOVE_PIPELINE, this::move);
    }

    private ApplyResult apply(Call<ApplyRequest> call) {
        Configuration configuration = call.body().configuration();
        if (call.body().dryRun()) {
            return store.read(sql -> check(sql, configuration).result());
        }
        return save(sql -> configuration, call.body().confirmed(), call.caller().name());
    }

    private ApplyResult move(Call<MoveRequest> call) {
        if (call.body().dryRun()) {
            return store.read(sql -> check(sql, moved(sql, call)).result());
        }
        return save(
                sql -> moved(sql, call), call.body().confirmed(), call.caller().name());
    }

    private Configuration moved(Sql sql, Call<MoveRequest> call) {
        PipelineSpec spec = pipelines.find(sql, call.name()).orElseThrow(() -> Names.notFound("pipeline", call.name()));
        return new Configuration(List.of(), List.of(spec.on(call.body().agent())));
    }

    private ApplyResult save(Function<Sql, Configuration> configuration, @Nullable Boolean confirmed, String user) {
        Applied applied = store.write(sql -> {
            Proposal proposal = check(sql, configuration.apply(sql));
            List<Fault> consequences = proposal.result().consequences();
            if (!consequences.isEmpty() && !Boolean.TRUE.equals(confirmed)) {
                throw ApplianceFault.CHANGE_NOT_CONFIRMED.exception(
                        consequences.stream().map(Fault::message).collect(Collectors.joining(" ")));
            }
            return new Applied(proposal.result(), proposal.save(user));
        });
        applied.agents().forEach(watch::assignmentsChanged);
        for (ApplyResult.Item item : applied.result().items()) {
            if (item.action() != ApplyResult.Action.UNCHANGED) {
                LOG.info("{} {} {}.", user, (item.action() + " " + item.kind()).toLowerCase(Locale.ROOT), item.name());
            }
        }
        return applied.result();
    }

    private Proposal check(Sql sql, Configuration configuration) {
        return Proposal.check(sql, configuration, engines.all(sql), connections, pipelines);
    }
}
