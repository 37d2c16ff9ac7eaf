package dev.tailrace.cli.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.users.NewToken;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.TokenView;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.command.Timeout;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace token}. */
public final class TokenCommands {
    private TokenCommands() {}

    @Command(description = "List your API tokens; for an admin, everyone's.", footer = "  tailrace token list")
    public static final class ListTokens extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Table<TokenView> table = new Table<TokenView>()
                    .text("NAME", TokenView::name)
                    .text("OWNER", TokenView::owner)
                    .text("ROLE", TokenView::role)
                    .text("EXPIRES", token -> token.expiresAt() == null ? "never" : token.expiresAt())
                    .text("USED", token -> Figures.ago(token.lastUsedAt()));
            output.list(
                    context.terminal(),
                    context.appliance().call(UserRoutes.LIST_TOKENS).tokens(),
                    table,
                    "There are no tokens. Make one with tailrace token create NAME.");
        }
    }

    @Command(
            description = {
                "Make an API token, and print it this once.",
                "It acts for you, and never with more than your role."
            },
            footer = {"  tailrace token create prometheus --role viewer", "  tailrace token create deploy --expires 90d"
            })
    public static final class Create extends OnToken {
        @Option(names = "--role", paramLabel = "ROLE", description = UserCommands.ROLES + " By default, yours.")
        private @Nullable UserRole role;

        @Option(
                names = "--expires",
                paramLabel = "TIME",
                converter = Timeout.Time.class,
                description = "After this long, such as 12h or 90d. By default, never.")
        private @Nullable Duration life;

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            NewToken made = context.appliance()
                    .call(
                            UserRoutes.CREATE_TOKEN,
                            new TokenRequest(name, role, life == null ? null : life.toSeconds()));
            if (output.json()) {
                context.terminal().json(made);
            } else {
                context.terminal().result(made.secret().reveal());
            }
        }
    }

    @Command(description = "End an API token, at once.", footer = "  tailrace token revoke deploy --yes")
    public static final class Revoke extends OnToken {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(context.terminal(), "Whatever uses token " + name + " will be refused.");
            appliance.callFor(UserRoutes.REVOKE_TOKEN, name);
            context.terminal().result("Revoked token " + name + ".");
        }
    }

    abstract static class OnToken extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The token.")
        String name = "";
    }
}
