package dev.tailrace.console;

import atlantafx.base.theme.Styles;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.agents.AgentsPage;
import dev.tailrace.console.alerts.AlertsPage;
import dev.tailrace.console.audit.AuditLogPage;
import dev.tailrace.console.connections.ConnectionsPage;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.FileChoices;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Navigation;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.pipelines.OverviewPage;
import dev.tailrace.console.pipelines.PipelinePage;
import dev.tailrace.console.releases.DownloadsPage;
import dev.tailrace.console.schemas.SchemasPage;
import dev.tailrace.console.signin.SignInModel;
import dev.tailrace.console.users.UsersPage;
import dev.tailrace.console.wizard.WizardPage;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.ToggleGroup;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** The frame around every page: the sidebar, and the banner for a lost appliance. */
final class Shell implements Navigation {
    private final BorderPane root = new BorderPane();
    private final StackPane pages = new StackPane();
    private final ToggleGroup sections = new ToggleGroup();
    private final Workspace workspace;
    private final Node overview;
    private final ToggleButton pipelines;

    private final SchemasPage schemasPage;
    private final ToggleButton schemas;
    private @Nullable WizardPage draft;

    Shell(Link link, Dialogs dialogs, FileChoices files, SignInModel signIn, Theme theme) {
        FleetModel fleet = new FleetModel(link);
        workspace = new Workspace(link, fleet, dialogs, files, this);
        overview = new OverviewPage(workspace).root();
        pipelines = section("Pipelines", Feather.ACTIVITY, KeyCode.DIGIT1, overview);
        ToggleButton connections =
                section("Connections", Feather.DATABASE, KeyCode.DIGIT2, new ConnectionsPage(workspace).root());
        ToggleButton agents = section("Agents", Feather.SERVER, KeyCode.DIGIT3, new AgentsPage(workspace).root());

        schemasPage = new SchemasPage(workspace);
        schemas = section("Schemas", Feather.LAYERS, KeyCode.DIGIT4, schemasPage.root());
        StackPane alerts = Layout.styled(
                new StackPane(
                        section("Alerts", Feather.BELL, KeyCode.DIGIT5, new AlertsPage(workspace).root()),
                        AlertsPage.count(fleet.alerts.value)),
                "counted");
        ToggleButton downloads = section("Downloads", Feather.PACKAGE, KeyCode.DIGIT6, DownloadsPage.of(workspace));
        ToggleButton users = section("Users", Feather.USERS, KeyCode.DIGIT7, new UsersPage(workspace).root());
        ToggleButton audit = Layout.when(
                fleet.may(UserRole.ADMIN),
                section("Audit log", Feather.BOOK_OPEN, KeyCode.DIGIT8, AuditLogPage.of(workspace)));
        Button switchTheme = Controls.flat("", Feather.MOON, () -> theme.dark.set(!theme.dark.get()));
        switchTheme.textProperty().bind(theme.dark.map(dark -> dark ? "Light theme" : "Dark theme"));
        switchTheme.graphicProperty().bind(theme.dark.map(dark -> new FontIcon(dark ? Feather.SUN : Feather.MOON)));
        SignInModel.Identity identity = signIn.identity.get();
        VBox who = Layout.styled(
                new VBox(
                        Texts.label(identity.user(), Styles.TEXT_SMALL),
                        Texts.bound(fleet.role.map(Texts::words).orElse(""), Styles.TEXT_SMALL, Styles.TEXT_MUTED),
                        Texts.label(
                                identity.appliance().replace("https://", ""), Styles.TEXT_SMALL, Styles.TEXT_MUTED)),
                "who");
        root.setLeft(Layout.styled(
                new VBox(
                        Texts.brand(),
                        pipelines,
                        connections,
                        agents,
                        schemas,
                        alerts,
                        downloads,
                        users,
                        audit,
                        Layout.spacer(),
                        who,
                        switchTheme,
                        Controls.flat("Sign out", Feather.LOG_OUT, () -> signOut(signIn))),
                "sidebar"));

        Node outage = Layout.showing(link.outage, fault -> Layout.styled(new VBox(outage(fault)), "outage"));
        root.setCenter(new VBox(outage, Layout.growing(pages)));
        pages.setMinSize(0, 0);
        shortcut(KeyCode.N, () -> {
            if (fleet.may(UserRole.OPERATOR).getValue()) {
                newPipeline();
            }
        });
        Layout.everySecond(root, () -> {
            fleet.refreshFrame();
            fleet.refresh();
        });
        overview();
    }

    Node root() {
        return root;
    }

    /** What leaving would do to the draft, if there is one. */
    Optional<String> draftLoss() {
        return Optional.ofNullable(draft).flatMap(WizardPage::loss);
    }

    @Override
    public void overview() {
        show(pipelines, overview);
    }

    @Override
    public void pipeline(String name) {
        show(pipelines, new PipelinePage(workspace, name).root());
    }

    @Override
    public void compares(String pipeline) {
        show(pipelines, new PipelinePage(workspace, pipeline).atCompares().root());
    }

    @Override
    public void schema(String pipeline, String target, TableName table) {
        schemasPage.show(pipeline, target, table);
        show(schemas, schemasPage.root());
    }

    @Override
    public void newPipeline() {
        if (draft == null) {
            draft = new WizardPage(workspace, () -> draft = null);
        }
        show(pipelines, draft.root());
    }

    private static Node outage(Fault fault) {
        boolean silent = fault.is(ClientFault.APPLIANCE_UNREACHABLE) || fault.is(ClientFault.APPLIANCE_TIMED_OUT);
        return silent
                ? Banners.of(
                        Tone.WARNING,
                        "The appliance does not answer. Trying again every second.",
                        fault.message() + " What you see may be out of date; pipelines keep running.")
                : Banners.of(Tone.DANGER, fault);
    }

    private void signOut(SignInModel signIn) {
        draftLoss()
                .ifPresentOrElse(
                        loss -> workspace
                                .dialogs()
                                .confirm(
                                        new Dialogs.Question("Sign out?", "Sign out", Dialogs.Harm.SOME, ""),
                                        Texts.paragraph(loss),
                                        signIn::signOut),
                        signIn::signOut);
    }

    private ToggleButton section(String title, Ikon icon, KeyCode key, Node page) {
        ToggleButton button = Layout.styled(new ToggleButton(title, new FontIcon(icon)), "section");
        button.setToggleGroup(sections);
        button.setOnAction(event -> show(button, page));
        shortcut(key, () -> {
            if (button.isVisible()) {
                show(button, page);
            }
        });
        return button;
    }

    private void shortcut(KeyCode key, Runnable action) {
        root.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.isShortcutDown() && event.getCode() == key) {
                event.consume();
                action.run();
            }
        });
    }

    private void show(ToggleButton section, Node page) {
        section.setSelected(true);
        pages.getChildren().setAll(page);
        Layout.focusFirst(page);
    }
}
