package dev.tailrace.client.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.enrolment.Host;
import dev.tailrace.client.enrolment.Member;
import dev.tailrace.host.logs.RotatingLog;
import dev.tailrace.host.services.UninstallCommand;
import java.io.PrintWriter;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** Runs the command line of an agent or a broker, and turns each way in which it can end into a line and an exit code. */
public final class Program {
    private Program() {}

    public static int run(Member member, Object command, String[] arguments) {
        // Drivers log through java.util.logging, and may quote a URL or a row.
        LogManager.getLogManager().reset();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> Crashes.log(failure));
        CommandLine line = new CommandLine(command).addSubcommand(new UninstallCommand(member.server()));
        line.getCommandSpec()
                .version(line.getCommandName() + " " + Host.current().version());
        line.getSubcommands()
                .values()
                .forEach(each ->
                        each.getCommandSpec().version(line.getCommandSpec().version()));
        return line.setExpandAtFiles(false)
                .setParameterExceptionHandler((failure, given) -> wrongUsage(failure, given))
                .setExecutionExceptionHandler((failure, failed, parsed) -> {
                    print(
                            failed,
                            failure instanceof FaultException known ? known.fault() : Crashes.fault(member, failure));
                    return ExitCode.SOFTWARE;
                })
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .execute(arguments);
    }

    private static int wrongUsage(ParameterException failure, String[] given) {
        CommandLine command = failure.getCommandLine();
        // On Windows a backslash before a closing quote escapes it, and the argument swallows the options after it.
        Fault fault = Stream.of(given)
                .filter(argument -> argument.contains("\""))
                .findFirst()
                .map(argument -> ClientFault.WRONG_USAGE.fault(
                        "The argument " + argument + " has a stray quote in it.",
                        "Leave out any backslash before a closing quote."))
                .orElseGet(() -> ClientFault.WRONG_USAGE.fault(
                        failure.getMessage() + ".",
                        "Run " + command.getCommandSpec().qualifiedName() + " --help."));
        print(command, fault);
        return ExitCode.USAGE;
    }

    // A message may quote an argument, and a misplaced quote makes the join code part of any.
    private static void print(CommandLine command, Fault fault) {
        String text = fault.toString().replaceAll("tr1\\.[\\w.-]*[\\w-]", "(join code)");
        command.getErr().println("error: " + text.replaceAll("\\p{Cc}", "?"));
        RotatingLog.lastWords(text);
    }
}
