package dev.tailrace.broker.server;

import dev.tailrace.client.daemon.MemberCommands;
import dev.tailrace.client.daemon.Program;
import dev.tailrace.client.enrolment.Member;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ScopeType;

/** The {@code tailrace-broker} command. */
@Command(
        name = "tailrace-broker",
        description = "Serves a database's log files to Tailrace agents. It has no login to the database.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {BrokerMain.Run.class, BrokerMain.Install.class})
public final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] arguments) {
        System.getProperties().putIfAbsent("logback.configurationFile", "dev/tailrace/broker/server/logback.xml");
        System.exit(Program.run(Member.BROKER, new BrokerMain(), arguments));
    }

    @Command(
            name = "run",
            description = {
                "Joins an appliance if need be, and serves log files to its agents until stopped.",
                "Each setting is remembered until it is given again."
            },
            sortOptions = false,
            footerHeading = "%nExamples:%n",
            footer = {
                "  tailrace-broker run --data-dir B --appliance https://HOST:8443 \\",
                "      --join-code CODE --allow-paths /var/log/mysql --allow-from 192.0.2.7",
                "  tailrace-broker run --data-dir B"
            })
    static final class Run extends MemberCommands.Run {
        @Mixin
        private final BrokerDuty duty = new BrokerDuty();

        @Override
        protected MemberCommands.Duty duty() {
            return duty;
        }
    }

    @Command(name = "install", description = MemberCommands.Install.DESCRIPTION, sortOptions = false)
    static final class Install extends MemberCommands.Install {
        @Mixin
        private final BrokerDuty duty = new BrokerDuty();

        @Override
        protected MemberCommands.Duty duty() {
            return duty;
        }
    }
}
