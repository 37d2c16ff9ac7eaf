package dev.tailrace.console.pipelines;

import static java.util.Objects.requireNonNull;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.agents.AgentView;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.pipelines.LoadProgress;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.pipelines.SourceLog;
import dev.tailrace.api.pipelines.TargetProgress;
import dev.tailrace.api.relay.RelayStatus;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.compares.CompareTab;
import dev.tailrace.console.cutover.CutoverTab;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tiles;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.relay.RelayFigures;
import dev.tailrace.console.rules.ConfigureDialog;
import dev.tailrace.console.rules.DryRun;
import dev.tailrace.console.schemas.ReviewCard;
import dev.tailrace.console.schemas.ReviewsModel;
import dev.tailrace.console.tables.TableActions;
import dev.tailrace.console.tables.TablesTab;
import dev.tailrace.console.targets.TargetRow;
import dev.tailrace.console.targets.TargetsTab;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** One pipeline: where its rows go, how it is doing, and why not. */
public final class PipelinePage {
    private final FleetModel fleet;
    private final ObservableValue<PipelineStatus> status;
    private final ObservableValue<PipelineSummary> brief;
    private final Tab compare = new Tab("Compare");
    private final TabPane tabs;
    private final VBox root;

    private record Trouble(Tone tone, @Nullable Fault first, Fault fault) {
        Node banner(Tab settings) {
            if (MappingsModel.mends(fault)) {
                Button choose = Controls.button("Choose a mapping", null, () -> open(settings));
                return Banners.of(
                        tone, fault, Layout.when(settings.selectedProperty().not(), choose));
            }
            return first == null ? Banners.of(tone, fault) : Banners.of(tone, first, fault);
        }
    }

    private record Stop(String role, String name, String detail, Ikon icon, Tone tone) {}

    public PipelinePage(Workspace workspace, String name) {
        fleet = workspace.fleet();
        PipelineModel model = new PipelineModel(workspace.link(), fleet, name);
        status = model.status.value;
        brief = status.map(PipelineSummary::of);
        Button back = Layout.styled(
                Controls.icon("Back to all pipelines", Feather.ARROW_LEFT, workspace.navigation()::overview),
                Styles.FLAT);
        Node state = Layout.when(model.status.value.isNotNull(), OverviewPage.state(brief));
        TableActions actions = new TableActions(workspace, name, model.status::refresh);

        Tab tables = new Tab("Tables");
        tables.setContent(TablesTab.of(
                actions,
                model.tables,
                status,
                row -> ConfigureDialog.stored(
                        workspace, status.getValue(), row.target(), row.table(), model.status::refresh)));
        status.when(tables.selectedProperty()).subscribe(model.tables::show);
        Tab settings = new Tab("Settings", Settings.tab(workspace, model));
        compare.setContent(new CompareTab(actions, model.compares, () -> open(settings)).root());
        compare.graphicProperty()
                .bind(brief.map(Health::hasDrift)
                        .orElse(false)
                        .map(drift -> drift ? Texts.badge("Drift", Tone.DANGER) : null));
        tabs = Layout.tabs(
                "Views of the pipeline",
                new Tab("Summary", summary(workspace, model)),
                tables,
                new Tab("Targets", TargetsTab.of(workspace, name, status, model.status::refresh)),
                compare,
                new Tab("Log", LogTab.of(model)),
                settings);
        Tab cutover = new Tab(
                "Cut-over",
                new CutoverTab(
                                workspace,
                                name,
                                model.cutover,
                                status.map(now -> Health.isRunning(now.state())
                                                && !Directions.of(now).runBothWays())
                                        .orElse(false))
                        .root());
        // Most pipelines are not migrations, and never have this tab.
        Runnable offerCutover = () -> {
            if (!tabs.getTabs().contains(cutover)) {
                tabs.getTabs().add(cutover);
            }
        };
        model.cutover.cutover.subscribe((was, now) -> offerCutover.run());
        Runnable cutOver = () -> {
            offerCutover.run();
            open(cutover);
        };
        Tab dryRun = new Tab("Dry run", DryRun.tab(model.dryRun));
        model.dryRun.notice.subscribe((was, now) -> {
            if (was == null && now != null) {
                if (!tabs.getTabs().contains(dryRun)) {
                    tabs.getTabs().add(dryRun);
                }
                tabs.getSelectionModel().select(dryRun);
            }
        });
        root = Layout.styled(
                Layout.page(
                        Layout.row(
                                back,
                                Texts.label(name, "page-title"),
                                state,
                                OverviewPage.dryRun(brief),
                                OverviewPage.direction(brief),
                                Layout.spacer(),
                                new PipelineActions(workspace, model, cutOver).bar()),
                        Layout.showing(model.refusal(), fault -> Banners.of(Tone.DANGER, fault)),
                        Banners.faultOf(model.status),
                        Layout.showing(model.dryRun.notice, Banners::of),
                        Layout.showing(status.map(PipelinePage::trouble), trouble -> trouble.banner(settings)),
                        ReviewCard.across(actions, model.reviews),
                        Layout.when(
                                model.status.value.isNull().and(model.status.fault.isNull()),
                                Layout.growing(Banners.loading("Asking the appliance…"))),
                        Layout.when(model.status.value.isNotNull(), Layout.growing(tabs))),
                "tight");
        Layout.everySecond(root, () -> model.refresh(compare.isSelected(), cutover.isSelected()));
        tabs.getSelectionModel()
                .selectedItemProperty()
                .subscribe((was, now) -> model.refresh(compare.isSelected(), cutover.isSelected()));
    }

    /** Goes to the Compare tab. */
    public PipelinePage atCompares() {
        tabs.getSelectionModel().select(compare);
        return this;
    }

    public Node root() {
        return root;
    }

    private static void open(Tab tab) {
        tab.getTabPane().getSelectionModel().select(tab);
        Layout.focusFirst(tab.getContent());
    }

    private Node summary(Workspace workspace, PipelineModel model) {
        Node warnings = Layout.showing(
                brief.map(Health::warnings).map(all -> all.isEmpty() ? null : all),
                all -> Banners.warnings(
                        all,
                        Layout.when(
                                brief.map(Health::hasDrift),
                                Controls.button("See the differences", null, this::atCompares))));
        return Layout.scrolling(Layout.styled(
                Layout.column(
                        RelayFigures.trouble(workspace, status),
                        warnings,
                        diagram(),
                        figures(),
                        RelayFigures.tiles(status),
                        OtherWay.of(workspace.navigation(), status),
                        Layout.showing(status.map(PipelinePage::loading), PipelinePage::load),
                        new HistoryCharts(model).root()),
                "tab-body"));
    }

    private static @Nullable Trouble trouble(PipelineStatus whole) {
        PipelineSummary status = PipelineSummary.of(whole);
        if (status.fault() != null && !ReviewsModel.explains(whole)) {
            return new Trouble(Health.tone(status), status.firstFault(), status.fault());
        }
        return Health.isUnheard(status)
                ? new Trouble(
                        Tone.WARNING,
                        null,
                        ApplianceFault.AGENT_OFFLINE.fault(
                                "Agent " + status.agent() + " is not reporting, so this may be out of date.",
                                "Check that the agent runs and can reach the appliance."))
                : null;
    }

    private Node diagram() {
        return Layout.showing(status.map(this::stages), stages -> {
            HBox row = Layout.row();
            for (List<Stop> stage : stages) {
                VBox box = Layout.lines(stage.stream().map(PipelinePage::stop).toArray(Node[]::new));
                Layout.growing(box).setPrefWidth(1);
                box.setMinWidth(0);
                box.setMaxHeight(Region.USE_PREF_SIZE);
                if (!row.getChildren().isEmpty()) {
                    row.getChildren().add(arrow());
                }
                row.getChildren().add(box);
            }
            return row;
        });
    }

    /** What a change passes through, in order. The targets are one stage. */
    private List<List<Stop>> stages(PipelineStatus now) {
        List<List<Stop>> stages = new ArrayList<>();
        stages.add(List.of(database("Source", now.spec().source().connection(), Tone.ACCENT)));
        RelayStatus relay = now.relay();
        if (relay != null) {
            stages.add(List.of(agent("Capture agent", relay.captureAgent(), relay.presence())));
        }
        stages.add(List.of(
                agent(relay == null ? "Agent" : "Apply agent", now.spec().agent(), now.agentPresence())));
        List<TargetRow> targets = TargetRow.in(now);
        // With one target, the pipeline's state is its state.
        stages.add(targets.stream()
                .map(target -> targets.size() == 1 && !target.paused()
                        ? database("Target", target.name(), Tone.ACCENT)
                        : database(target.state(), target.name(), target.tone()))
                .toList());
        return stages;
    }

    private static Stop agent(String role, String name, AgentView.Presence presence) {
        return new Stop(
                role,
                name,
                Texts.words(presence),
                Feather.SERVER,
                presence == AgentView.Presence.ONLINE ? Tone.SUCCESS : Tone.WARNING);
    }

    private Stop database(String role, String connection, Tone tone) {
        return new Stop(
                role,
                connection,
                fleet.connection(connection).map(fleet::place).orElse(""),
                fleet.outputs(List.of(connection)).of(connection).isStream() ? Feather.RADIO : Feather.DATABASE,
                tone);
    }

    private static Region stop(Stop stop) {
        VBox words = new VBox(
                Texts.label(stop.name(), Styles.TEXT_BOLD),
                Texts.label(
                        stop.role() + (stop.detail().isEmpty() ? "" : " · " + stop.detail()),
                        Styles.TEXT_SMALL,
                        Styles.TEXT_MUTED));
        return Layout.styled(
                Layout.row(
                        Layout.styled(
                                new FontIcon(stop.icon()),
                                "medium",
                                "toned",
                                stop.tone().style()),
                        words),
                "tile",
                "stop");
    }

    private static Node arrow() {
        return Layout.styled(new FontIcon(Feather.ARROW_RIGHT), "medium", "toned", Tone.NEUTRAL.style());
    }

    private Node figures() {
        Label lag = Layout.styled(OverviewPage.lag(brief), "figure");
        ObservableValue<PipelineProgress> progress = status.map(PipelineStatus::progress);
        ObservableValue<SourceLog> log = progress.map(PipelineProgress::log);
        return Layout.evenly(
                Tiles.of(
                        Texts.bound(status.map(now -> "Lag, goal "
                                + Figures.duration(Duration.ofMillis(now.spec().lagGoalMillis())))),
                        lag),
                Tiles.of("Rate", brief.map(Health::rate)),
                Tiles.of(
                        "Last source event",
                        progress.map(now -> now.lastChangeAt() == null ? null : Figures.ago(now.lastChangeAt()))),
                Tiles.of(
                        "Spool",
                        progress.map(now -> Figures.bytes(now.spoolBytes())),
                        progress.map(Figures::spoolLimit)),
                Tiles.of(
                        Texts.bound(log.map(now -> now.held() ? null : "Log yet to read")
                                .orElse("Log held on source")),
                        Tiles.figure(log.map(now -> Figures.bytes(now.bytes()))),
                        log.map(Figures::outlook)),
                Tiles.of(
                        "Source queries",
                        progress.map(now -> String.format(Locale.ROOT, "%.1f/s", now.sourceQueriesPerSecond()))));
    }

    private static @Nullable List<TargetProgress> loading(PipelineStatus status) {
        List<TargetProgress> loading = Health.targets(status.progress()).stream()
                .filter(target -> target.load() != null)
                .toList();
        return loading.isEmpty() ? null : loading;
    }

    private static Node load(List<TargetProgress> targets) {
        VBox box = Layout.styled(Layout.lines(), "tile");
        for (TargetProgress target : targets) {
            LoadProgress load = requireNonNull(target.load());
            String left = load.secondsLeft() == null
                    ? ""
                    : " · " + Figures.duration(Duration.ofSeconds(load.secondsLeft())) + " left";
            box.getChildren()
                    .addAll(
                            Texts.label("Loading " + target.connection() + ": " + load.percent() + "% · "
                                    + load.tablesDone() + " of " + Figures.count(load.tables(), "table") + " · "
                                    + Figures.count(load.rowsCopied(), "row") + left),
                            Controls.bar(new SimpleObjectProperty<>(load.percent())));
        }
        return box;
    }
}
