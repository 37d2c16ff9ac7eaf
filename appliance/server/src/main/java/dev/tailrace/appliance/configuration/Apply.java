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
import dev.tailrace.appliance.agents.Pair;
import dev.tailrace.appliance.connections.Connections;
import dev.tailrace.appliance.engines.Engines;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.jobs.Jobs;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.appliance.pipelines.Pipelines;
import dev.tailrace.appliance.pipelines.Resolver;
import dev.tailrace.appliance.pipelines.TableChanges;
import dev.tailrace.appliance.pipelines.TargetChanges;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a configuration in one transaction, then tells the agents that it concerns. */
public final class Apply {
    private static final Logger LOG = LoggerFactory.getLogger(Apply.class);

    private final Store store;
    private final Engines engines;
    private final Connections connections;
    private final Pipelines pipelines;
    private final Resolver resolver;
    private final TableChanges tables;
    private final TargetChanges targets;
    private final RuleReviews reviews;
    private final AgentWatch watch;

    private record Applied(ApplyResult result, Set<String> agents) {}

    public Apply(
            Store store,
            Engines engines,
            Connections connections,
            Pipelines pipelines,
            Resolver resolver,
            TableChanges tables,
            TargetChanges targets,
            RuleReviews reviews,
            AgentWatch watch) {
        this.store = store;
        this.engines = engines;
        this.connections = connections;
        this.pipelines = pipelines;
        this.resolver = resolver;
        this.tables = tables;
        this.targets = targets;
        this.reviews = reviews;
        this.watch = watch;
    }

    public void bind(Router router) {
        router.bindWaiting(Routes.APPLY, this::apply);
        router.bind(Routes.MOVE_PIPELINE, this::move);
    }

    /** Agents first check new rules, and then plan the targets and the tables that join a load. */
    private CompletableFuture<ApplyResult> apply(Call<ApplyRequest> call) {
        Configuration configuration = call.body().configuration();
        boolean confirmed = Boolean.TRUE.equals(call.body().confirmed());
        CompletableFuture<Findings> found = Jobs.inOrder(
                        store.read(sql -> check(sql, configuration).toReview()), reviews::beforeSaving)
                .thenCompose(reviewed -> reviewed.stream().anyMatch(RuleReviews.Reviewed::blocks)
                        ? CompletableFuture.completedFuture(new Findings(reviewed, List.of(), List.of()))
                        : survey(configuration, reviewed));
        if (call.body().dryRun()) {
            return found.thenApply(
                    findings -> store.read(sql -> check(sql, configuration).result(findings, confirmed)));
        }
        return found.thenCompose(findings -> {
            findings.reviews().forEach(RuleReviews.Reviewed::requirePassed);
            return Jobs.inOrder(confirmed ? findings.targets() : List.of(), targets::create)
                    .thenApply(created -> save(
                            sql -> configuration,
                            findings,
                            confirmed,
                            call.caller().name()));
        });
    }

    private CompletableFuture<Findings> survey(Configuration configuration, List<RuleReviews.Reviewed> reviewed) {
        Findings begun = store.read(sql -> begin(check(sql, configuration)));
        return Jobs.inOrder(begun.targets(), targets::survey)
                .thenCompose(ofTargets -> Jobs.inOrder(
                                begun.tables(),
                                survey -> tables.survey(survey).thenApply(done -> {
                                    done.requireUnblocked();
                                    return done;
                                }))
                        .thenApply(ofTables -> new Findings(reviewed, ofTargets, ofTables)));
    }

    private Findings begin(Proposal proposal) {
        return new Findings(List.of(), proposal.surveys(targets), proposal.surveys(tables));
    }

    private ApplyResult move(Call<MoveRequest> call) {
        if (call.body().dryRun()) {
            return store.read(sql -> check(sql, moved(sql, call)).result(Findings.NONE, false));
        }
        return save(
                sql -> moved(sql, call),
                Findings.NONE,
                Boolean.TRUE.equals(call.body().confirmed()),
                call.caller().name());
    }

    private Configuration moved(Sql sql, Call<MoveRequest> call) {
        PipelineSpec spec = pipelines.find(sql, call.name()).orElseThrow(() -> Names.notFound("pipeline", call.name()));
        String agent = call.body().agent();
        if (!agent.equals(spec.agent())) {
            Pair.of(sql, agent).ifPresent(pair -> pair.refuseStandby(agent));
            // An apply would leave a running pipeline with either agent of its pair, and say nothing.
            pipelines.judgeMove(sql, spec.on(agent));
        }
        Optional<PipelineSpec> back =
                spec.reverse() == null ? pipelines.reverseOf(sql, spec.name()) : Optional.of(spec);
        // Two that settle conflicts share an agent.
        Stream<PipelineSpec> moving = back.map(PipelineSpec::reverse)
                .filter(reverse -> reverse.conflicts() != null)
                .map(reverse -> Stream.of(pipelines.find(sql, reverse.of()).orElseThrow(), back.get()))
                .orElse(Stream.of(spec));
        return new Configuration(List.of(), moving.map(each -> each.on(agent)).toList());
    }

    /** Saves one pipeline that needs no agent's word, or with {@code dryRun} only checks it. Returns it as it is stored. */
    PipelineSpec put(Function<Sql, PipelineSpec> pipeline, boolean dryRun, String user) {
        Function<Sql, Configuration> configuration = sql -> new Configuration(List.of(), List.of(pipeline.apply(sql)));
        if (!dryRun) {
            save(configuration, Findings.NONE, false, user);
        }
        return store.read(sql -> {
            Configuration given = configuration.apply(sql);
            return check(sql, given).pipeline(given.pipelines().get(0).name());
        });
    }

    private ApplyResult save(
            Function<Sql, Configuration> configuration, Findings findings, boolean confirmed, String user) {
        Applied applied = store.write(sql -> {
            Proposal proposal = check(sql, configuration.apply(sql));
            findings.requireCovering(begin(proposal));
            ApplyResult result = proposal.result(findings, confirmed);
            List<Fault> consequences = result.consequences();
            if (!consequences.isEmpty() && !confirmed) {
                throw ApplianceFault.CHANGE_NOT_CONFIRMED.exception(
                        consequences.stream().map(Fault::message).collect(Collectors.joining(" ")));
            }
            Set<String> agents = new HashSet<>();
            findings.targets().forEach(survey -> agents.addAll(targets.commit(sql, survey, confirmed, user)));
            findings.tables().forEach(survey -> agents.addAll(tables.commit(sql, survey, user)));
            agents.addAll(proposal.save(user));
            findings.reviews()
                    .forEach(review -> pipelines.setUncheckedRules(sql, review.pipeline(), review.unchecked() != null));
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
        return Proposal.check(sql, configuration, engines.all(sql), connections, pipelines, resolver);
    }
}
