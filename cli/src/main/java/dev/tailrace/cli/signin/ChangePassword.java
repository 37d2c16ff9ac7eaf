package dev.tailrace.cli.signin;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.users.PasswordChange;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.SecretLines;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.client.ApplianceClient;
import picocli.CommandLine.Command;

@Command(
        description = {
            "Change your password, which ends your other sign-ins.",
            "A script pipes in two lines: the present password, and the new one."
        },
        footer = "  tailrace password")
public final class ChangePassword extends Subcommand {
    @Override
    public void run(Context context) {
        ApplianceClient appliance = context.appliance();
        SecretLines secrets = new SecretLines(context.terminal());
        appliance.call(
                UserRoutes.CHANGE_PASSWORD,
                new PasswordChange(secrets.next("present password"), secrets.newPassword()));
        context.terminal().result("Changed your password.");
    }
}
