package dev.tailrace.appliance;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.names.Names;
import dev.tailrace.host.Server;
import dev.tailrace.host.logs.RotatingLog;
import dev.tailrace.host.services.UninstallCommand;
import java.io.InputStream;
import java.io.PrintWriter;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** The {@code tailrace-appliance} command. */
@Command(
        name = "tailrace-appliance",
        description = "Stores what should run, and shows what does.",
        mixinStandardHelpOptions = true,
        versionProvider = ApplianceMain.Version.class,
        scope = CommandLine.ScopeType.INHERIT)
public final class ApplianceMain {
    private static final String LOG_SETTINGS = "logback.configurationFile";

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tailrace-appliance " + Appliance.VERSION};
        }
    }

    private ApplianceMain() {}

    public static void main(String[] args) {
        // Not the default name, because the other programs' jars may share the class path.
        System.getProperties().putIfAbsent(LOG_SETTINGS, "dev/tailrace/appliance/logback.xml");
        System.exit(commandLine(System.in).execute(args));
    }

    static CommandLine commandLine(InputStream stdin) {
        return new CommandLine(new ApplianceMain())
                .addSubcommand(new InitCommand(stdin))
                .addSubcommand(new RunCommand())
                .addSubcommand(new InstallCommand(stdin))
                .addSubcommand(new UninstallCommand(Server.APPLIANCE))
                .addSubcommand(new HostCommands.Backup())
                .addSubcommand(new HostCommands.Restore())
                .addSubcommand(new HostCommands.ResetAdmin(stdin))
                .addSubcommand(new HostCommands.ImportBundle())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, args) -> wrongUsage(e))
                .setExecutionExceptionHandler((e, command, parsed) -> failed(e, command.getErr()));
    }

    private static int wrongUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        Fault fault = ApplianceFault.APPLIANCE_SETTING_INVALID.fault(
                Names.printable(String.valueOf(e.getMessage()), 500) + ".",
                "See " + command.getCommandSpec().qualifiedName() + " --help.");
        command.getErr().println("error: " + fault);
        return CommandLine.ExitCode.USAGE;
    }

    private static int failed(Exception e, PrintWriter err) {
        if (e instanceof FaultException refusal) {
            err.println("error: " + refusal.fault());
            RotatingLog.lastWords(refusal.fault().toString());
        } else {
            LoggerFactory.getLogger(ApplianceMain.class).error("The appliance failed.", e);
            err.println("error: " + ApplianceFault.APPLIANCE_ERROR.fault("The appliance failed."));
        }
        return CommandLine.ExitCode.SOFTWARE;
    }
}
