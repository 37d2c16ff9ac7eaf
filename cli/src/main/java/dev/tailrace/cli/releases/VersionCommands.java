package dev.tailrace.cli.releases;

import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.releases.Release;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.releases.VersionWindow;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Output;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.figures.Figures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What follows {@code tailrace version}. */
public final class VersionCommands {
    private VersionCommands() {}

    @Command(
            description = "Show which releases of agents and brokers may join, or set the oldest.",
            footer = {"  tailrace version window", "  tailrace version window --oldest 1.2.0"})
    public static final class Window extends Subcommand {
        @Option(
                names = "--oldest",
                paramLabel = "RELEASE",
                description = "The oldest that may join; or auto, for two minor releases back.")
        private @Nullable String oldest;

        @Mixin
        private final Output output = new Output();

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            VersionWindow window = appliance.call(UpkeepRoutes.VERSION_WINDOW);
            if (oldest != null) {
                window = appliance.call(
                        UpkeepRoutes.SET_VERSION_POLICY,
                        new VersionPolicy(
                                oldest.equals("auto") ? null : oldest,
                                window.policy().blocked()));
            }
            if (output.json()) {
                context.terminal().json(window);
            } else {
                context.terminal().result(Figures.window(window));
            }
        }
    }

    @Command(
            description = {
                "Keep a release from joining.",
                "Agents and brokers that have joined go on, and are shown as blocked."
            },
            footer = "  tailrace version block 1.3.1")
    public static final class Block extends OnRelease {
        @Override
        void change(List<String> blocked) {
            blocked.add(release);
        }
    }

    @Command(description = "Let a blocked release join again.", footer = "  tailrace version unblock 1.3.1")
    public static final class Unblock extends OnRelease {
        @Override
        void change(List<String> blocked) {
            if (!blocked.remove(Release.parse(release).map(Release::toString).orElse(release))) {
                throw ApplianceFault.NOT_FOUND.exception(
                        "Release " + release + " is not blocked.", "See tailrace version window.");
            }
        }
    }

    abstract static class OnRelease extends Subcommand {
        @Parameters(paramLabel = "RELEASE", description = "Such as 1.3.1.")
        String release = "";

        abstract void change(List<String> blocked);

        @Override
        public void run(Context context) {
            ApplianceClient appliance = context.appliance();
            VersionPolicy policy = appliance.call(UpkeepRoutes.VERSION_WINDOW).policy();
            List<String> blocked = new ArrayList<>(policy.blocked());
            change(blocked);
            context.terminal()
                    .result(Figures.window(appliance.call(
                            UpkeepRoutes.SET_VERSION_POLICY, new VersionPolicy(policy.oldest(), blocked))));
        }
    }
}
