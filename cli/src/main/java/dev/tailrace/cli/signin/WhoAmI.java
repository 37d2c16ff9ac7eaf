package dev.tailrace.cli.signin;

import dev.tailrace.api.UserRoutes;
import dev.tailrace.api.users.UserView;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.client.ApplianceClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Say who is signed in, and in which role.", footer = "  tailrace whoami")
public final class WhoAmI extends Subcommand {
    @Mixin
    private final Output output = new Output();

    @Override
    public void run(Context context) {
        ApplianceClient appliance = context.appliance();
        UserView me = appliance.call(UserRoutes.WHO_AM_I);
        if (output.json()) {
            context.terminal().json(me);
        } else {
            context.terminal().result(me.email() + ", " + me.role().withArticle() + " of " + appliance.address());
        }
    }
}
