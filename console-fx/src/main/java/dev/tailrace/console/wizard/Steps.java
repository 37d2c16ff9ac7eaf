package dev.tailrace.console.wizard;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.agents.AgentDialogs;
import dev.tailrace.console.brokers.BrokerPanel;
import dev.tailrace.console.compares.ScheduleModel;
import dev.tailrace.console.connections.ConnectionForm;
import dev.tailrace.console.connections.ConnectionModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.pipelines.Settings;
import dev.tailrace.console.tables.Plans;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The wizard's simpler steps. They hold no state, so each is made anew when it is shown. */
record Steps(Workspace workspace, WizardModel model, Runnable next) {

    Node agent() {
        AgentChoiceModel choice = model.agents;
        VBox content = Layout.column(
                Texts.muted("An agent moves the rows, so it must reach both databases."),
                Layout.when(choice.offer.isNull(), Banners.loading("Asking the appliance…")),
                Layout.showing(choice.offer, offer -> {
                    VBox view = Layout.column(Controls.field(
                            "Source engine",
                            Controls.choice(choice.engine, offer.engines(), EngineDescriptor::title),
                            ""));
                    if (offer.agents().isEmpty()) {
                        view.getChildren()
                                .add(Banners.of(
                                        Tone.WARNING,
                                        "No agent can run this pipeline yet.",
                                        offer.passedOver().isEmpty()
                                                ? "None has joined. Add one: it takes a single command."
                                                : String.join(" ", offer.passedOver())));
                    } else {
                        view.getChildren()
                                .add(Controls.field(
                                        "Agent",
                                        Controls.choice(choice.agent, offer.agents(), Function.identity()),
                                        "Those that are online and can capture the engine."));
                        if (!offer.passedOver().isEmpty()) {
                            view.getChildren().add(Texts.muted("Not offered: " + String.join(" ", offer.passedOver())));
                        }
                    }
                    return view;
                }),
                Controls.button("Add an agent…", Feather.PLUS, () -> AgentDialogs.add(workspace)));
        return Layout.evenly(scrolling(content), new Region());
    }

    Node end(EndModel end) {
        String role = end.role == Role.SOURCE ? "source" : "target";
        Node choice = Controls.field(
                "Connection to the " + role,
                Controls.choice(end.choice, end.choices(), name -> name.equals(EndModel.NEW) ? "New connection" : name),
                "Choose one that exists, or describe a new one.");
        Node form = Layout.showing(
                end.connection,
                connection -> end.choice.get().equals(EndModel.NEW)
                        ? ConnectionForm.of(connection, end.engines(), workspace.files(), next)
                        : existing(connection));
        Node result = Layout.showing(
                end.connection,
                connection -> ConnectionForm.result(
                        connection,
                        Texts.muted("The agent tries the connection, and lists every requirement of a " + role
                                + " with the statement that mends it. Next tests too.")));
        Node test = Layout.row(
                Texts.heading("Test"),
                Layout.spacer(),
                Controls.button("Test connection", Feather.CHECK_CIRCLE, () -> model.test(end)));
        VBox left = Layout.column(choice, form);
        VBox tile = Layout.growing(Layout.styled(Layout.column(test, scrolling(result)), "tile", "test"));
        if (end.role == Role.TARGET) {
            return Layout.evenly(scrolling(left), tile);
        }
        left.getChildren().add(ModeChoice.of(model.capture));
        Node broker = Layout.showing(
                model.capture.mode.map(mode -> mode.needsBroker() ? model.capture.broker : null),
                panel -> BrokerPanel.of(workspace, panel, () -> model.test(end)));
        // The test gives up its room to the panel, and only when that is not enough do both scroll.
        ScrollPane right = Layout.scrolling(Layout.column(broker, tile));
        right.setFitToHeight(true);
        return Layout.evenly(scrolling(left), right);
    }

    Node prepare() {
        return scrolling(Layout.column(
                Layout.when(
                        model.plan.isNull().and(model.activity.busy),
                        Banners.loading("Comparing the target with the source…")),
                Layout.showing(model.plan, Plans::view)));
    }

    Node review() {
        PipelineSpec spec = model.stored.get();
        List<Map.Entry<String, String>> facts = new ArrayList<>(Settings.facts(spec));
        facts.add(0, Map.entry("Name", spec.name()));
        if (spec.tables().stream().anyMatch(pattern -> pattern.endsWith(".*"))) {
            facts.add(Map.entry(
                    "",
                    "A star is the whole schema: "
                            + (spec.addNewTables() == null
                                    ? "a reload also takes in tables that are added later."
                                    : "a table that is added later is created and loaded by itself.")));
        }
        String mapped = Settings.mapped(spec.targets().get(0).mappings());
        if (!mapped.isEmpty()) {
            facts.add(Map.entry("Mapped values", mapped));
        }
        facts.add(Map.entry("Compares", ScheduleModel.describe(spec.compareSettings())));
        facts.add(Map.entry("Lag goal", Figures.duration(Duration.ofMillis(spec.lagGoalMillis()))));
        Node effect = Layout.showing(model.plan, plan -> {
            if (!Plans.empties(plan)) {
                return Banners.of(
                        Tone.SUCCESS,
                        "No target table holds rows, so nothing is emptied.",
                        "Starting loads " + Figures.count(plan.tables().size(), "table")
                                + ", and then streams every change. The source stays in use throughout.");
            }
            return Layout.column(Plans.emptied(plan), Controls.check("Empty these tables", model.mayEmpty));
        });
        return scrolling(Layout.column(
                Layout.styled(new VBox(Texts.facts(facts)), "tile"),
                effect,
                Controls.button(
                        "Export the pipeline file…",
                        Feather.DOWNLOAD,
                        () -> workspace.files().export(workspace, spec.name(), model.activity))));
    }

    /** Other pipelines may use it, so it is not edited here. */
    private static Node existing(ConnectionModel connection) {
        List<Map.Entry<String, String>> facts = connection.engine.get().fields().stream()
                .filter(field -> field.kind() != Field.Kind.CERTIFICATE)
                .map(field -> Map.entry(field.label(), connection.value(field).get()))
                .toList();
        return Layout.column(
                Texts.facts(facts), Texts.muted("To change it, go to Connections. This draft is kept meanwhile."));
    }

    private static Region scrolling(Node content) {
        return Layout.scrolling(Layout.styled(new VBox(content), "inset"));
    }
}
