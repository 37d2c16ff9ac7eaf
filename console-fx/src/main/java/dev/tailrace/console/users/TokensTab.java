package dev.tailrace.console.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.TokenView;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Banners;
import dev.tailrace.console.parts.Controls;
import dev.tailrace.console.parts.Dialogs;
import dev.tailrace.console.parts.Grid;
import dev.tailrace.console.parts.Layout;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Typed;
import dev.tailrace.console.parts.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import org.kordamp.ikonli.feather.Feather;

/** The API tokens that the user may see. */
final class TokensTab {
    private static final long LONGEST_SECONDS = Duration.ofDays(3650).toSeconds();

    private final Workspace workspace;
    private final Watched<List<TokenView>> tokens;
    private final Node root;

    TokensTab(Workspace workspace) {
        this.workspace = workspace;
        tokens = new Watched<>(
                workspace.link(), client -> client.call(UserRoutes.LIST_TOKENS).tokens());
        RowsModel<TokenView> rows = new RowsModel<>(TokenView::name, token -> token.name() + " " + token.owner());
        tokens.value.subscribe(rows::show);
        Node none = Banners.empty(
                Feather.KEY,
                "No API tokens yet",
                "A token lets a script or Prometheus act for you, without your password.");
        Grid<TokenView> grid = new Grid<>("API tokens", rows, Banners.placeholder(tokens, none))
                .text("Name", 180, TokenView::name)
                .text("Owner", 240, TokenView::owner)
                .text("Role", 110, token -> Texts.words(token.role()))
                .text("Expires", 180, token -> token.expiresAt() == null ? "Never" : Texts.time(token.expiresAt()))
                .text("Last used", 180, token -> token.lastUsedAt() == null ? "Never" : Texts.time(token.lastUsedAt()));
        root = Layout.styled(
                Layout.column(
                        Layout.row(
                                Controls.search(rows.search, "Search tokens"),
                                grid.sortMenu("As listed"),
                                Layout.spacer(),
                                grid.action("Revoke", Feather.SLASH, any -> true, this::revoke),
                                Controls.button("New token", Feather.PLUS, this::create)),
                        grid.table()),
                "tab-body");
    }

    Node root() {
        return root;
    }

    void refresh() {
        tokens.refresh();
    }

    private void create() {
        StringProperty name = new SimpleStringProperty("");
        StringProperty life = new SimpleStringProperty("");
        ObjectProperty<UserRole> role = new SimpleObjectProperty<>(UserRole.VIEWER);
        workspace.submit(
                new Dialogs.Question("A new API token", "Make token", Dialogs.Harm.NONE, ""),
                Layout.evenly(
                        Controls.field("Name", Controls.text(name, "prometheus"), ""),
                        UsersPage.roles(
                                role,
                                Objects.requireNonNullElse(
                                        workspace.fleet().role.getValue(), UserRole.VIEWER)),
                        Controls.field("Expires after", Controls.text(life, "Never"), "A time such as 12h or 90d.")),
                () -> new TokenRequest(
                        name.get().strip(), role.get(), Typed.seconds("Expires after", life.get(), 1, LONGEST_SECONDS)),
                (client, request) -> client.call(UserRoutes.CREATE_TOKEN, request),
                made -> workspace
                        .dialogs()
                        .tell(
                                "Token " + made.token().name(),
                                Layout.column(
                                        Texts.paragraph(
                                                "It is shown this once. Send it as a bearer token, or give it to tailrace login --token-stdin."),
                                        Texts.code("the token", made.secret().reveal(), 2))));
    }

    private void revoke(TokenView token) {
        workspace.attempt(
                new Dialogs.Question("Revoke " + token.name() + "?", "Revoke token", Dialogs.Harm.SOME, ""),
                Texts.paragraph("Whatever uses it is refused from now on."),
                client -> client.callFor(UserRoutes.REVOKE_TOKEN, token.name()),
                revoked -> refresh());
    }
}
