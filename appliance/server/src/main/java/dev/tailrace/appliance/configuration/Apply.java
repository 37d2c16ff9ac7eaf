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
import dev.tailrace.appliance.pipelines.TableChanges;
import dev.tailrace.appliance.pipelines.TableSurvey;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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
    private final TableChanges tables;
    private final AgentWatch watch;

    private record Applied(ApplyResult result, Set<String> agents) {}

    public Apply(
            Store store,
            Engines engines,
            Connections connections,
            Pipelines pipelines,
            TableChanges tables,
            AgentWatch watch) {
        this.store = store;
        this.engines = engines;
        this.connections = connections;
        this.pipelines = pipelines;
        this.tables = tables;
        this.watch = watch;
    }

    public void bind(Router router) {
        router.bindWaiting(Routes.APPLY, this::apply);
        router.bind(Routes.MOVE_PIPELINE, this::move);
    }

    /** Tables that join a load are first planned by its agent, one pipeline after another. */
    private CompletableFuture<ApplyResult> apply(Call<ApplyRequest> call) {
        Configuration configuration = call.body().configuration();
        CompletableFuture<List<TableSurvey>> surveyed = CompletableFuture.completedFuture(new ArrayList<>());
        for (TableSurvey begun : store.read(sql -> check(sql, configuration).surveys(tables))) {
            surveyed = surveyed.thenCompose(surveys -> tables.survey(begun).thenApply(survey -> {
                survey.requireUnblocked();
                surveys.add(survey);
                return surveys;
            }));
        }
        return surveyed.thenApply(surveys -> call.body().dryRun()
                ? store.read(sql -> check(sql, configuration).result(surveys))
                : save(
                        sql -> configuration,
                        surveys,
                        call.body().confirmed(),
                        call.caller().name()));
    }

    private ApplyResult move(Call<MoveRequest> call) {
        if (call.body().dryRun()) {
            return store.read(sql -> check(sql, moved(sql, call)).result(List.of()));
        }
        return save(
                sql -> moved(sql, call),
                List.of(),
                call.body().confirmed(),
                call.caller().name());
    }

    private Configuration moved(Sql sql, Call<MoveRequest> call) {
        PipelineSpec spec = pipelines.find(sql, call.name()).orElseThrow(() -> Names.notFound("pipeline", call.name()));
        return new Configuration(List.of(), List.of(spec.on(call.body().agent())));
    }

    private ApplyResult save(
            Function<Sql, Configuration> configuration,
            List<TableSurvey> surveys,
            @Nullable Boolean confirmed,
            String user) {
        Applied applied = store.write(sql -> {
            Proposal proposal = check(sql, configuration.apply(sql));
            for (TableSurvey needed : proposal.surveys(tables)) {
                if (surveys.stream().noneMatch(survey -> survey.pipeline().equals(needed.pipeline()))) {
                    throw TableChanges.overtaken(needed.pipeline());
                }
            }
            ApplyResult result = proposal.result(surveys);
            List<Fault> consequences = result.consequences();
            if (!consequences.isEmpty() && !Boolean.TRUE.equals(confirmed)) {
                throw ApplianceFault.CHANGE_NOT_CONFIRMED.exception(
                        consequences.stream().map(Fault::message).collect(Collectors.joining(" ")));
            }
            Set<String> agents = new HashSet<>();
            surveys.forEach(survey -> agents.addAll(tables.commit(sql, survey, user)));
            agents.addAll(proposal.save(user));
            return new Applied(result, agents);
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
