package dev.tailrace.agent;

import dev.tailrace.client.daemon.MemberCommands;
import dev.tailrace.client.daemon.Program;
import dev.tailrace.client.enrolment.Member;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ScopeType;

/** The {@code tailrace-agent} command. */
@Command(
        name = "tailrace-agent",
        description = "Runs pipelines and jobs for a Tailrace appliance. It listens only as the far end of a relay.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {AgentMain.Run.class, AgentMain.Install.class, EnginesCommand.class, InspectCommand.class})
public final class AgentMain {
    private AgentMain() {}

    public static void main(String[] arguments) {
        System.exit(Program.run(Member.AGENT, new AgentMain(), arguments));
    }

    @Command(
            name = "run",
            description = "Joins an appliance if need be, and works for it until stopped.",
            sortOptions = false,
            footerHeading = "%nExamples:%n",
            footer = {
                "  tailrace-agent run --data-dir A --appliance https://HOST:8443 --join-code CODE",
                "  tailrace-agent run --data-dir A"
            })
    static final class Run extends MemberCommands.Run {
        @Mixin
        private final AgentDuty duty = new AgentDuty();

        @Override
        protected MemberCommands.Duty duty() {
            return duty;
        }
    }

    @Command(
            name = "install",
            description = MemberCommands.Install.DESCRIPTION,
            sortOptions = false,
            footerHeading = "%nExample:%n",
            footer = "  tailrace-agent install --appliance https://HOST:8443 --join-code CODE")
    static final class Install extends MemberCommands.Install {
        @Mixin
        private final AgentDuty duty = new AgentDuty();

        @Override
        protected MemberCommands.Duty duty() {
            return duty;
        }
    }
}
