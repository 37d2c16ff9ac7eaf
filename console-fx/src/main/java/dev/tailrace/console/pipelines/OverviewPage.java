package dev.tailrace.console.pipelines;

import static java.util.stream.Collectors.joining;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineSummary;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.client.files.PipelineFile;
import dev.tailrace.console.changes.Effects;
import dev.tailrace.console.changes.SpecChange;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Navigation;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Polyline;
import org.kordamp.ikonli.feather.Feather;

/** The list of pipelines. */
public final class OverviewPage {
    private static final int SPARK_WIDTH = 104;
    private static final int SPARK_HEIGHT = 22;

    private final Workspace workspace;
    private final Activity activity;
    private final VBox root;

    public OverviewPage(Workspace workspace) {
        this.workspace = workspace;
        activity = new Activity(workspace.link());
        Navigation navigation = workspace.navigation();
        OverviewModel model = new OverviewModel(workspace.fleet().pipelines.value);
        Node none = Banners.empty(
                Feather.ACTIVITY,
                "No pipelines yet",
                "A pipeline loads your tables into another database, and then streams every change to them.",
                workspace.forRole(
                        UserRole.OPERATOR,
                        Controls.primary("Create the first", Feather.PLUS, navigation::newPipeline)));
        Grid<PipelineSummary> grid = new Grid<>(
                        "Pipelines", model.rows, Banners.placeholder(workspace.fleet().pipelines, none))
                .column("Pipeline", 400, Comparator.comparing(PipelineSummary::name), OverviewPage::name)
                .column("State", 120, Health.BY_URGENCY, OverviewPage::state)
                .column("Lag", 90, Comparator.comparingLong(Health::lagMillis), OverviewPage::lag)
                .column(
                        "Rate",
                        110,
                        Comparator.comparingLong(Health::perSecond),
                        status -> Texts.bound(status.map(Health::rate)))
                .column("Last minute", 130, null, status -> sparkline(status.map(PipelineSummary::recentRates)))
                .text("Agent", 150, Health::agents)
                .onOpen(status -> navigation.pipeline(status.name()));
        grid.table().getStyleClass().add("two-lines");
        root = Layout.page(
                Layout.row(
                        Layout.lines(
                                Texts.label("Pipelines", "page-title"), Texts.bound(model.summary, Styles.TEXT_MUTED)),
                        Layout.spacer(),
                        Controls.busy(activity),
                        workspace.forRole(
                                UserRole.OPERATOR,
                                Controls.button("Import…", Feather.UPLOAD, this::importFile),
                                Controls.primary("New pipeline", Feather.PLUS, navigation::newPipeline))),
                Banners.faultOf(activity),
                Layout.row(
                        Controls.search(model.rows.search, "Search pipelines"),
                        grid.sortMenu("What needs attention"),
                        Layout.spacer(),
                        grid.action(
                                "Open",
                                Feather.ARROW_RIGHT,
                                any -> true,
                                status -> navigation.pipeline(status.name()))),
                grid.table());
    }

    public Node root() {
        return root;
    }

    private void importFile() {
        List<EngineDescriptor> engines = FleetModel.known(workspace.fleet().engines);
        workspace
                .files()
                .open(
                        "A pipeline file",
                        file -> activity.run(
                                () -> PipelineFile.read(file, engines),
                                configuration -> activity.call(
                                        client -> client.call(Routes.APPLY, new ApplyRequest(configuration, true)),
                                        preview -> offer(configuration, preview))));
    }

    private void offer(Configuration configuration, ApplyResult preview) {
        boolean updates = preview.items().stream().anyMatch(item -> item.action() == ApplyResult.Action.UPDATED);
        Node changes = Texts.facts(preview.items().stream()
                .map(item -> Map.entry(Texts.words(item.kind()) + " " + item.name(), effect(item)))
                .toList());
        if (SpecChange.isBlocked(preview)) {
            workspace.dialogs().tell("This file cannot be applied", Effects.of(preview));
            return;
        }
        workspace
                .dialogs()
                .confirm(
                        new Dialogs.Question(
                                "Apply this file?", "Apply", updates ? Dialogs.Harm.SOME : Dialogs.Harm.NONE, ""),
                        updates
                                ? Layout.column(
                                        changes,
                                        Effects.of(preview),
                                        Texts.muted("A running pipeline that a change concerns connects again."))
                                : Layout.column(changes, Effects.of(preview)),
                        () -> activity.call(
                                client -> client.call(
                                        Routes.APPLY,
                                        new ApplyRequest(configuration, false, SpecChange.mustAsk(preview))),
                                applied -> workspace.fleet().refresh()));
    }

    private static String effect(ApplyResult.Item item) {
        return switch (item.action()) {
            case CREATED -> "is new";
            case UNCHANGED -> "stays as it is";
            case UPDATED ->
                item.differences().stream()
                        .map(change -> change.setting()
                                + (change.before() == null && change.after() == null
                                        ? " changes"
                                        : ": " + Objects.toString(change.before(), "none") + " → "
                                                + Objects.toString(change.after(), "none")))
                        .collect(joining("\n"));
        };
    }

    static Label state(ObservableValue<PipelineSummary> status) {
        ObservableValue<PipelineState> state = status.map(PipelineSummary::state);
        return Texts.badge(state.map(Texts::words), state.map(Health::stateTone).orElse(Tone.NEUTRAL));
    }

    /** Its state alone would say that rows arrive. */
    static Label dryRun(ObservableValue<PipelineSummary> status) {
        return Layout.when(status.map(now -> now.dryRunUntil() != null), Texts.badge("Dry run", Tone.ACCENT));
    }

    static Label direction(ObservableValue<PipelineSummary> status) {
        return Texts.mark(status.map(now -> Directions.of(now).mark()), Tone.NEUTRAL);
    }

    static Label lag(ObservableValue<PipelineSummary> status) {
        return Layout.toned(
                status.map(Health::lagTone).orElse(Tone.NEUTRAL), Texts.bound(status.map(Health::lag), "toned"));
    }

    private static Node name(ObservableValue<PipelineSummary> status) {
        Label name = Texts.bound(status.map(PipelineSummary::name), Styles.TEXT_BOLD);
        Label detail = Layout.toned(
                status.map(now -> Health.concern(now).isPresent() ? Health.tone(now) : Tone.NEUTRAL),
                Texts.bound(
                        status.map(now -> Health.concern(now).orElseGet(() -> Health.route(now))),
                        "toned",
                        Styles.TEXT_SMALL));
        VBox cell = Layout.styled(
                new VBox(
                        Layout.row(
                                name,
                                Layout.when(
                                        status.map(Health::awaitsDecision),
                                        Texts.badge("Needs a decision", Tone.WARNING)),
                                Layout.when(status.map(Health::hasDrift), Texts.badge("Drift", Tone.DANGER)),
                                dryRun(status),
                                direction(status)),
                        detail),
                "cell-lines");
        cell.accessibleTextProperty().bind(name.textProperty().concat(", ").concat(detail.textProperty()));
        return cell;
    }

    private static Node sparkline(ObservableValue<List<Long>> recent) {
        Polyline line = Layout.styled(new Polyline(), "sparkline");
        line.setManaged(false);
        Pane pane = new Pane(line);
        pane.setPrefSize(SPARK_WIDTH, SPARK_HEIGHT);
        pane.setMaxHeight(SPARK_HEIGHT);
        recent.subscribe(rates -> {
            long highest = rates.stream().mapToLong(Long::longValue).max().orElse(0);
            List<Double> points = new ArrayList<>();
            for (int index = 0; rates.size() > 1 && index < rates.size(); index++) {
                points.add((double) SPARK_WIDTH * index / (rates.size() - 1));
                points.add(SPARK_HEIGHT - (double) SPARK_HEIGHT * rates.get(index) / Math.max(1, highest));
            }
            line.getPoints().setAll(points);
            pane.setAccessibleText("At most " + Figures.count(highest) + " a second");
        });
        return pane;
    }
}
