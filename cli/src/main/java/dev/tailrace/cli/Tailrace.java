package dev.tailrace.cli;

import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.cli.command.Context;
import dev.tailrace.cli.command.Subcommand;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.files.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line to its exit status. Every failure ends as one line, with no stack trace. */
public final class Tailrace {
    private static final int DONE = 0;
    private static final int FAILED = 1;
    private static final int WRONG_USAGE = 2;
    private static final int DIFFERENT = 3;
    private static final int TIMED_OUT = 4;

    private final Context context;
    private final Terminal terminal;

    public Tailrace(Context context) {
        this.context = context;
        this.terminal = context.terminal();
    }

    public int run(List<String> arguments) {
        try {
            execute(withHelpAsAnOption(arguments));
            terminal.flush();
            return DONE;
        } catch (ParameterException e) {
            return fail(wrongUsage(e));
        } catch (FaultException e) {
            return fail(e.fault());
        } catch (RuntimeException e) {
            // The message may quote anything that the command had read, so only the place is given.
            return fail(PipelineFault.INTERNAL_ERROR.fault(
                    "The command met " + e.getClass().getName()
                            + Arrays.stream(e.getStackTrace())
                                    .filter(frame -> frame.getClassName().startsWith("dev.tailrace."))
                                    .findFirst()
                                    .map(frame -> " in " + frame.getFileName() + ":" + frame.getLineNumber())
                                    .orElse("")
                            + ".",
                    "Check that tailrace and the appliance are of the same release, and report this if they are."));
        }
    }

    private static List<String> withHelpAsAnOption(List<String> arguments) {
        return arguments.indexOf("help") == 0
                ? Stream.concat(arguments.stream().skip(1), Stream.of("--help")).toList()
                : arguments;
    }

    private void execute(List<String> arguments) {
        List<CommandLine> path = CommandTree.leadingTo(arguments)
                .parseArgs(arguments.toArray(String[]::new))
                .asCommandLineList();
        for (CommandLine step : path) {
            if (step.isUsageHelpRequested()) {
                terminal.verbatim(step.getUsageMessage(CommandLine.Help.Ansi.OFF));
                return;
            }
            if (step.isVersionHelpRequested()) {
                String version = Tailrace.class.getPackage().getImplementationVersion();
                terminal.result("tailrace " + (version == null ? "(not packaged)" : version));
                return;
            }
        }
        CommandLine last = path.get(path.size() - 1);
        if (!(last.getCommand() instanceof Subcommand command)) {
            last.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(terminal::note);
            throw new ParameterException(last, "A command is missing");
        }
        command.run(context);
    }

    private static Fault wrongUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        String help = "See " + command.getCommandSpec().qualifiedName() + " --help.";
        if (!(e instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return ClientFault.WRONG_USAGE.fault(String.valueOf(e.getMessage()).replaceFirst("\\.?$", "."), help);
        }
        // What follows an unknown option may be a password, so no more than the option's name is repeated.
        String word = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
        if (word.startsWith("-")) {
            String option = word.startsWith("--") ? word : word.substring(0, Math.min(2, word.length()));
            return unknown(
                    "option", option, command.getCommandSpec().optionsMap().keySet(), help);
        }
        return command.getSubcommands().isEmpty()
                ? ClientFault.WRONG_USAGE.fault("There are more arguments than the command takes.", help)
                : unknown("command", word, command.getSubcommands().keySet(), help);
    }

    private static Fault unknown(String kind, String word, Set<String> known, String help) {
        return ClientFault.WRONG_USAGE.fault(
                "Unknown " + kind + " \"" + word + "\"; the nearest is \""
                        + Spelling.nearest(word, known).orElse("--help") + "\".",
                help);
    }

    private int fail(Fault fault) {
        terminal.note("error: " + fault);
        if (fault.is(ClientFault.WRONG_USAGE)) {
            return WRONG_USAGE;
        }
        if (fault.is(CompareFault.DRIFT_FOUND)) {
            return DIFFERENT;
        }
        return fault.is(ClientFault.WAIT_TIMED_OUT) || fault.is(CutoverFault.CUTOVER_TIMED_OUT) ? TIMED_OUT : FAILED;
    }
}
