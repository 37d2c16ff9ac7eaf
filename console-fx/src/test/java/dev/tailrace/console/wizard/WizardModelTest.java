package dev.tailrace.console.wizard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.Routes;
import dev.tailrace.api.connections.TablesRequest;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.rules.NameCase;
import dev.tailrace.api.rules.TableRule;
import dev.tailrace.api.tables.TableList;
import dev.tailrace.api.tables.TableSummary;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Fleets;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.ScriptedAppliance;
import dev.tailrace.console.link.Statuses;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WizardModelTest {
    private final ScriptedAppliance appliance = new ScriptedAppliance();
    private final FleetModel fleet;
    private final WizardModel model;

    WizardModelTest() {
        Link link = appliance.link();
        fleet = Fleets.of(appliance, link);
        model = new WizardModel(link, fleet);
        model.agents.engine.set(Fleets.DATABASE);
        model.agents.agent.set("edge-1");
        model.agents.offer.set(
                new AgentChoiceModel.Offer(List.of(Fleets.DATABASE), List.of("edge-1", "near-1"), List.of()));
        appliance.on(
                Routes.LIST_TABLES, request -> new TableList(List.of(new TableSummary(Statuses.table("a"), 1, null))));
        appliance.on(Routes.APPLY, request -> Statuses.applied());
        appliance.on(Routes.PLAN_PIPELINE, request -> new PipelinePlan(List.of(), List.of(), List.of()));
        next();
        model.source.choice.set("store");
        next();
        model.shown.get().end.choice.set("reporting");
        model.addTarget();
    }

    @Test
    void eachTargetIsTestedAndStoredWithItsOwnRules() {
        List<TableRule> rules = List.of(TableRule.of("public.*").withExclude(List.of("notes")));
        TargetDraft bus = model.shown.get();
        bus.end.choice.set("bus");
        next();
        model.tables.chosen.set(Set.of(Statuses.table("a")));
        model.configure(spec -> bus.configure(spec.targets().get(1).withRules(NameCase.LOWER, rules)));
        bus.schema.set("events");

        next();

        assertThat(appliance.sent(Routes.TEST_CONNECTION))
                .extracting(TestRequest::role)
                .containsExactly(Role.SOURCE, Role.TARGET, Role.TARGET);
        assertThat(model.stored.get().targets())
                .containsExactly(
                        new PipelineSpec.TargetSpec("reporting", null),
                        new PipelineSpec.TargetSpec("bus", "events", null, NameCase.LOWER, rules));
    }

    @Test
    void aConnectionIsATargetOnlyOnce() {
        model.shown.get().end.choice.set("reporting");

        next();
        assertThat(model.step.get()).isEqualTo(WizardModel.Step.TARGET);
        assertThat(model.activity.fault.get().message()).isEqualTo("reporting is a target already.");

        model.removeTarget();
        next();
        assertThat(model.step.get()).isEqualTo(WizardModel.Step.TABLES);
    }

    @Test
    void aRelayNeedsAnAddressAndThenReachesTheSourceFromItsCaptureAgent() {
        model.removeTarget();
        model.step.set(WizardModel.Step.AGENT);
        model.agents.captureAgent.set("near-1");
        fleet.agents.value.set(List.of(Fleets.agent("edge-1", null)));
        next();
        assertThat(model.activity.fault.get().message()).isEqualTo("The capture agent has nowhere to dial edge-1.");

        fleet.agents.value.set(List.of(Fleets.agent("edge-1", "edge:7420")));
        next();
        next();
        next();
        model.tables.chosen.set(Set.of(Statuses.table("a")));
        next();

        assertThat(appliance.sent(Routes.TEST_CONNECTION))
                .extracting(TestRequest::agent)
                .containsExactly("edge-1", "near-1", "edge-1");
        assertThat(appliance.sent(Routes.LIST_TABLES))
                .extracting(TablesRequest::agent)
                .containsExactly("near-1");
        assertThat(model.stored.get().agent()).isEqualTo("edge-1");
        assertThat(model.stored.get().source().agent()).isEqualTo("near-1");
    }

    private void next() {
        model.next(started -> {});
    }
}
