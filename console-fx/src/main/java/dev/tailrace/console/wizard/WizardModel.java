package dev.tailrace.console.wizard;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Routes;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.console.connections.EndModel;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.pipelines.TuningModel;
import dev.tailrace.console.tables.Plans;
import dev.tailrace.console.tables.TableChoiceModel;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/**
 * The draft of a pipeline. Only an agent can plan one, so it is stored on the way to Prepare, without being started, and
 * deleted again when the draft is discarded.
 */
final class WizardModel {
    enum Step {
        AGENT,
        SOURCE,
        TARGET,
        TABLES,
        PREPARE,
        REVIEW
    }

    final ObjectProperty<Step> step = new SimpleObjectProperty<>(Step.AGENT);
    final AgentChoiceModel agents = new AgentChoiceModel();
    final EndModel source;
    final CaptureModel capture;
    final ObjectProperty<List<TargetDraft>> targets = new SimpleObjectProperty<>();

    /** The target that the steps show. */
    final ObjectProperty<TargetDraft> shown = new SimpleObjectProperty<>();

    final TableChoiceModel tables = new TableChoiceModel();
    final StringProperty name = new SimpleStringProperty("");

    final TuningModel tuning = new TuningModel();

    final ObjectProperty<PipelineSpec> stored = new SimpleObjectProperty<>();
    final ObjectProperty<PipelinePlan> plan = new SimpleObjectProperty<>();
    final BooleanProperty mayEmpty = new SimpleBooleanProperty();
    final Activity activity;

    private final Link link;
    private final FleetModel fleet;
    private String listedFrom = "";

    WizardModel(Link link, FleetModel fleet) {
        this.link = link;
        this.fleet = fleet;
        activity = new Activity(link);
        source = new EndModel(link, fleet, Role.SOURCE);
        capture = new CaptureModel(
                agents.reader,
                source.connection,
                (request, found, failed) ->
                        link.call(client -> client.call(BrokerRoutes.LOOK_UP, request), found, failed));
        shown.set(new TargetDraft(new EndModel(link, fleet, Role.TARGET)));
        targets.set(List.of(shown.get()));
        agents.engine.subscribe((was, now) -> refresh());
        step.subscribe((was, now) -> activity.fault.set(null));
        mayEmpty.subscribe((was, now) -> activity.fault.set(null));
        // Leave was given for the tables of one plan.
        plan.subscribe((was, now) -> mayEmpty.set(false));
    }

    void refresh() {
        if (fleet.agents.value.get() != null && fleet.engines.value.get() != null) {
            agents.update(fleet.engines.value.get(), fleet.agents.value.get(), FleetModel.known(fleet.pairs));
        }
        if (!activity.busy.get()) {
            targets.get().forEach(target -> retrace(target.end, Step.TARGET));
            retrace(source, Step.SOURCE);
        }
    }

    /** All that came after a connection's step was about the database that it then led to. */
    private void retrace(EndModel end, Step at) {
        if (end.wasEditedElsewhere() && step.get().compareTo(at) > 0) {
            step.set(at);
            activity.refuse(
                    "Connection " + end.name() + " has been changed.",
                    "Go on from here, so that it is tested and planned again.");
        }
    }

    void back() {
        List<Step> steps = List.of(Step.values());
        step.set(steps.get(Math.max(0, steps.indexOf(step.get()) - 1)));
    }

    /** Goes on once the step is in order. From the last it starts the pipeline, and hands over its name. */
    void next(Consumer<String> started) {
        switch (step.get()) {
            case AGENT -> chooseAgent();
            case SOURCE -> pass(source, () -> step.set(Step.TARGET));
            case TARGET -> passTargets(0);
            case TABLES -> draft().ifPresent(this::store);
            case PREPARE -> prepare();
            case REVIEW -> start(started);
        }
    }

    void addTarget() {
        TargetDraft added = new TargetDraft(new EndModel(link, fleet, Role.TARGET));
        allow(added);
        targets.set(Stream.concat(targets.get().stream(), Stream.of(added)).toList());
        shown.set(added);
    }

    /** Takes out the one on show, of several. */
    void removeTarget() {
        targets.set(targets.get().stream()
                .filter(target -> !target.equals(shown.get()))
                .toList());
        shown.set(targets.get().get(0));
        activity.fault.set(null);
    }

    /** Why nothing will be compared, if nothing will. */
    Optional<String> againstCompare() {
        return fleet.outputs(
                        targets.get().stream().map(target -> target.end.name()).toList())
                .againstCompare();
    }

    /** Hands over the draft as it stands, once it is whole enough for its rules to be checked. */
    void configure(Consumer<PipelineSpec> open) {
        activity.fault.set(null);
        draft().ifPresent(open);
    }

    void test(EndModel end) {
        end.connection.get().test(request(end), () -> {});
    }

    void listTables() {
        String connection = source.name();
        String place = connection + " "
                + fleet.connection(connection).map(fleet::place).orElse("");
        if (!place.equals(listedFrom)) {
            listedFrom = place;
            tables.show(List.of());
        }
        TablesRequest request =
                new TablesRequest(agents.reader.getValue(), request(source).mode());
        activity.call(
                client -> client.call(Routes.LIST_TABLES, connection, request).tables(), tables::show);
    }

    void replan() {
        String pipeline = stored.get().name();
        activity.call(client -> client.callFor(Routes.PLAN_PIPELINE, pipeline), plan::set);
    }

    /** Deletes the stored draft, if there is one. Connections stay. */
    void discard(Runnable done) {
        PipelineSpec draft = stored.get();
        if (draft == null) {
            done.run();
            return;
        }
        activity.call(
                client -> {
                    try {
                        // Somebody may have started or deleted it from another page.
                        boolean unused = client.callFor(Routes.PIPELINE_STATUS, draft.name())
                                        .state()
                                == PipelineState.CREATED;
                        return unused
                                ? client.call(Routes.DELETE_PIPELINE, draft.name(), new HaltRequest(false))
                                : new Empty();
                    } catch (FaultException e) {
                        if (e.fault().is(ApplianceFault.NOT_FOUND)) {
                            return new Empty();
                        }
                        throw e;
                    }
                },
                deleted -> {
                    stored.set(null);
                    done.run();
                });
    }

    private void chooseAgent() {
        if (!agents.isChosen()) {
            activity.refuse("No agent is chosen.", "Choose one that is online, or add one.");
            return;
        }
        String applying = agents.agent.get();
        if (agents.relayedFrom.getValue() != null
                && fleet.agent(applying).map(AgentView::relayAddress).isEmpty()) {
            activity.refuse(
                    "The capture agent has nowhere to dial " + applying + ".",
                    "It needs a relay address first, which an admin can give it here or on the Agents page.");
            return;
        }
        source.allow(List.of(agents.engine.get()), agents.engine.get());
        targets.get().forEach(this::allow);
        step.set(Step.SOURCE);
    }

    private void allow(TargetDraft target) {
        target.end.allow(AgentChoiceModel.in(Role.TARGET, FleetModel.known(fleet.engines)), agents.engine.get());
    }

    /** Each is on show while it is tested, so the one that fails is. */
    private void passTargets(int index) {
        List<TargetDraft> all = targets.get();
        if (index == all.size()) {
            if (name.get().isBlank()) {
                name.set(source.name() + "-to-" + all.get(0).end.name());
            }
            shown.set(all.get(0));
            step.set(Step.TABLES);
            listTables();
            return;
        }
        TargetDraft target = all.get(index);
        shown.set(target);
        if (all.subList(0, index).stream()
                .anyMatch(earlier -> earlier.end.name().equals(target.end.name()))) {
            activity.refuse(
                    target.end.name() + " is a target already.",
                    "Choose another connection, or leave this target out.");
        } else {
            pass(target.end, () -> {
                if (all.equals(targets.get())) {
                    passTargets(index + 1);
                }
            });
        }
    }

    private TestRequest request(EndModel end) {
        return end.role == Role.SOURCE ? capture.test() : new TestRequest(agents.agent.get(), end.role);
    }

    private void pass(EndModel end, Runnable passed) {
        Step asked = step.get();
        end.pass(request(end), () -> {
            if (step.get() == asked) {
                passed.run();
            }
        });
    }

    /** Empty when something is amiss, which it then shows. */
    private Optional<PipelineSpec> draft() {
        if (tables.chosen.get().isEmpty()) {
            activity.refuse("No table is chosen.", "Tick the tables to replicate.");
            return Optional.empty();
        }
        try {
            return Optional.of(new PipelineSpec(
                    name.get().strip(),
                    agents.agent.get(),
                    capture.spec(source.name()).on(agents.relayedFrom.getValue()),
                    tables.patterns(tuning.addNewTables.get()),
                    targets.get().stream().map(TargetDraft::spec).toList(),
                    tuning.loadWorkers(),
                    tuning.lagGoalSeconds(),
                    againstCompare().isPresent() ? null : tuning.schedule.settings(),
                    tuning.addNewTables.get(),
                    null));
        } catch (FaultException e) {
            activity.fault.set(e.fault());
            return Optional.empty();
        }
    }

    private void store(PipelineSpec spec) {
        String wanted = spec.name();
        boolean renamed = stored.get() == null || !stored.get().name().equals(wanted);
        if (renamed
                && FleetModel.known(fleet.pipelines).stream()
                        .anyMatch(other -> other.name().equals(wanted))) {
            activity.refuse("There is already a pipeline named " + wanted + ".", "Choose another name.");
        } else if (renamed && stored.get() != null) {
            discard(() -> store(spec));
        } else {
            activity.call(
                    client -> client.call(
                            Routes.APPLY, new ApplyRequest(new Configuration(List.of(), List.of(spec)), false)),
                    applied -> {
                        stored.set(spec);
                        plan.set(null);
                        step.set(Step.PREPARE);
                        replan();
                    });
        }
    }

    private void prepare() {
        PipelinePlan shown = plan.get();
        String pipeline = stored.get().name();
        if (shown != null && Plans.isReady(shown)) {
            step.set(Step.REVIEW);
        } else if (shown != null && Plans.canPrepare(shown)) {
            activity.call(client -> Plans.prepare(client, pipeline, shown), plan::set);
        } else {
            replan();
        }
    }

    private void start(Consumer<String> started) {
        if (Plans.empties(plan.get()) && !mayEmpty.get()) {
            activity.refuse("The load would empty tables that hold rows.", "Tick the box if that is what you want.");
            return;
        }
        String pipeline = stored.get().name();
        PipelinePlan agreed = mayEmpty.get() ? plan.get() : null;
        activity.call(client -> Plans.start(client, Routes.START_PIPELINE, pipeline, agreed), result -> {
            switch (result.outcome()) {
                case STARTED, RESUMED, ALREADY_RUNNING -> started.accept(pipeline);
                case NEEDS_CONFIRMATION -> plan.set(result.plan());
                case REFUSED -> {
                    plan.set(result.plan());
                    step.set(Step.PREPARE);
                }
            }
        });
    }
}
