package dev.tailrace.cli.users;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.users.RoleChange;
import dev.tailrace.api.users.TemporaryPassword;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.api.users.UserView;
import dev.tailrace.cli.command.Confirmation;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Table;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace user}. */
public final class UserCommands {
    static final String ROLES = "viewer, operator or admin.";

    private UserCommands() {}

    @Command(description = "List the users.", footer = "  tailrace user list")
    public static final class ListUsers extends Subcommand {
        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            Table<UserView> table = new Table<UserView>()
                    .text("EMAIL", UserView::email)
                    .text("ROLE", UserView::role)
                    .text("PASSWORD", user -> user.passwordTemporary() ? "temporary" : "own")
                    .text("SIGNED IN", user -> Figures.ago(user.lastSignInAt()));
            output.list(
                    context.terminal(),
                    context.appliance().call(UserRoutes.LIST).users(),
                    table,
                    "There are no users.");
        }
    }

    @Command(
            description = "Add a user, and print a temporary password.",
            footer = "  tailrace user add dba@example.com --role operator")
    public static final class Add extends OnUser {
        @Option(names = "--role", required = true, paramLabel = "ROLE", description = ROLES)
        private UserRole role = UserRole.VIEWER;

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            show(context.terminal(), output, context.appliance().call(UserRoutes.ADD, new UserRequest(email, role)));
        }
    }

    @Command(description = "Change a user's role, at once.", footer = "  tailrace user role dba@example.com admin")
    public static final class SetRole extends OnUser {
        @Parameters(index = "1", paramLabel = "ROLE", description = ROLES)
        private UserRole role = UserRole.VIEWER;

        @Override
        public void run(Context context) {
            UserView user = context.appliance().call(UserRoutes.SET_ROLE, email, new RoleChange(role));
            context.terminal().result(user.email() + " is " + user.role().withArticle() + ".");
        }
    }

    @Command(
            description = "End a user's sign-ins and API tokens, and print a temporary password.",
            footer = "  tailrace user reset-password dba@example.com --yes")
    public static final class ResetPassword extends OnUser {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(
                    context.terminal(), "The password, the sign-ins and the API tokens of " + email + " will end.");
            show(context.terminal(), output, appliance.callFor(UserRoutes.RESET_PASSWORD, email));
        }
    }

    @Command(
            description = "Remove a user, with its sign-ins and API tokens.",
            footer = "  tailrace user remove dba@example.com --yes")
    public static final class Remove extends OnUser {
        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            confirmation.require(context.terminal(), "Removing " + email + " ends its sign-ins and its API tokens.");
            appliance.callFor(UserRoutes.REMOVE, email);
            context.terminal().result("Removed " + email + ".");
        }
    }

    abstract static class OnUser extends Subcommand {
        @Parameters(index = "0", paramLabel = "EMAIL", description = "The user.")
        String email = "";
    }

    private static void show(Terminal terminal, Output output, TemporaryPassword made) {
        if (output.json()) {
            terminal.json(made);
        } else {
            terminal.result(made.password().reveal());
            terminal.note("With this, " + made.email() + " must sign in and choose a password before "
                    + made.expiresAt() + ".");
        }
    }
}
