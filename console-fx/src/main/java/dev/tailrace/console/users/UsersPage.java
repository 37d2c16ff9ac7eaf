package dev.tailrace.console.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.api.users.RoleChange;
import dev.tailrace.api.users.TemporaryPassword;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.api.users.UserView;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Workspace;
import dev.tailrace.console.signin.NewPasswordModel;
import dev.tailrace.console.signin.SignInView;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The users, for an admin, and everyone's own API tokens and password. */
public final class UsersPage {
    private final Workspace workspace;
    private final Watched<List<UserView>> users;
    private final VBox root;

    public UsersPage(Workspace workspace) {
        this.workspace = workspace;
        users = new Watched<>(
                workspace.link(), client -> client.call(UserRoutes.LIST).users());
        TokensTab tokens = new TokensTab(workspace);
        Tab people = new Tab("Users", list());
        TabPane tabs = Layout.tabs("Users and tokens", new Tab("API tokens", tokens.root()));
        workspace.fleet().role.subscribe(role -> {
            tabs.getTabs().remove(people);
            if (role == UserRole.ADMIN) {
                tabs.getTabs().add(0, people);
                tabs.getSelectionModel().select(people);
            }
        });
        root = Layout.styled(
                Layout.page(
                        Layout.header(
                                "Users",
                                "A viewer looks, an operator runs pipelines, and an admin decides who is let in.",
                                Controls.button("Change my password", Feather.LOCK, this::changePassword),
                                workspace.forRole(
                                        UserRole.ADMIN, Controls.primary("Add user", Feather.PLUS, this::add))),
                        Layout.growing(tabs)),
                "close");
        Layout.everySecond(root, () -> {
            tokens.refresh();
            if (tabs.getTabs().contains(people)) {
                users.refresh();
            }
        });
    }

    public Node root() {
        return root;
    }

    private Node list() {
        RowsModel<UserView> rows = new RowsModel<>(UserView::email, user -> user.email() + " " + user.role());
        users.value.subscribe(rows::show);
        Grid<UserView> grid = new Grid<>("Users", rows, Banners.placeholder(users, Texts.muted("There are no users.")))
                .text("Email", 320, UserView::email)
                .text("Role", 140, user -> Texts.words(user.role()))
                .text("Password", 160, user -> user.passwordTemporary() ? "Temporary" : "Their own")
                .text(
                        "Last signed in",
                        200,
                        user -> user.lastSignInAt() == null ? "Never" : Texts.time(user.lastSignInAt()));
        return Layout.styled(
                Layout.column(
                        Layout.row(
                                Controls.search(rows.search, "Search users"),
                                grid.sortMenu("As listed"),
                                Layout.spacer(),
                                grid.action("Change role", Feather.SHIELD, any -> true, this::changeRole),
                                grid.action("Reset password", Feather.KEY, any -> true, this::resetPassword),
                                grid.action("Remove", Feather.TRASH_2, any -> true, this::remove)),
                        grid.table()),
                "tab-body");
    }

    private void add() {
        StringProperty email = new SimpleStringProperty("");
        ObjectProperty<UserRole> role = new SimpleObjectProperty<>(UserRole.VIEWER);
        workspace.submit(
                new Dialogs.Question("Add a user", "Add", Dialogs.Harm.NONE, ""),
                Layout.evenly(
                        Controls.field("Email", Controls.text(email, "dba@example.com"), ""),
                        roles(role, UserRole.ADMIN)),
                () -> new UserRequest(email.get(), role.get()),
                (client, request) -> client.call(UserRoutes.ADD, request),
                this::show);
    }

    private void changeRole(UserView user) {
        ObjectProperty<UserRole> role = new SimpleObjectProperty<>(user.role());
        workspace.submit(
                new Dialogs.Question("The role of " + user.email(), "Save", Dialogs.Harm.NONE, ""),
                roles(role, UserRole.ADMIN),
                () -> new RoleChange(role.get()),
                (client, change) -> client.call(UserRoutes.SET_ROLE, user.email(), change),
                changed -> users.refresh());
    }

    private void resetPassword(UserView user) {
        workspace.attempt(
                new Dialogs.Question("Reset the password of " + user.email() + "?", "Reset it", Dialogs.Harm.SOME, ""),
                Texts.paragraph("Their password, their sign-ins and their API tokens end now."),
                client -> client.callFor(UserRoutes.RESET_PASSWORD, user.email()),
                this::show);
    }

    private void remove(UserView user) {
        workspace.attempt(
                new Dialogs.Question("Remove " + user.email() + "?", "Remove user", Dialogs.Harm.SOME, ""),
                Texts.paragraph("Their sign-ins and their API tokens end now. The audit log keeps what they did."),
                client -> client.callFor(UserRoutes.REMOVE, user.email()),
                removed -> users.refresh());
    }

    private void show(TemporaryPassword made) {
        users.refresh();
        workspace
                .dialogs()
                .tell(
                        "A temporary password for " + made.email(),
                        Layout.column(
                                Texts.paragraph("It is shown this once. They must sign in with it before "
                                        + Texts.time(made.expiresAt()) + ", and choose their own."),
                                Texts.code("the password", made.password().reveal(), 1)));
    }

    private void changePassword() {
        StringProperty present = new SimpleStringProperty("");
        NewPasswordModel next = new NewPasswordModel();
        workspace.submit(
                new Dialogs.Question("Change your password", "Change password", Dialogs.Harm.NONE, ""),
                Layout.column(
                        Controls.field("Present password", Controls.password(present), ""),
                        SignInView.newPassword(next),
                        Texts.muted("Your other sign-ins end.")),
                () -> new PasswordChange(new Secret(present.get()), next.chosen()),
                (client, change) -> client.call(UserRoutes.CHANGE_PASSWORD, change),
                changed -> {});
    }

    static Region roles(ObjectProperty<UserRole> role, UserRole highest) {
        return Controls.field(
                "Role",
                Controls.choice(
                        role,
                        Stream.of(UserRole.values()).filter(highest::includes).toList(),
                        Texts::words),
                "");
    }
}
