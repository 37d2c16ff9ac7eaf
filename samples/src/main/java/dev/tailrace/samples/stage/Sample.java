package dev.tailrace.samples.stage;

import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Waiting;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Runs a sample's command line, and ends the JVM, which cleans up. */
public final class Sample {
    /** How long a failure waits to learn that Ctrl-C, which the servers get too, was its cause. */
    private static final Duration INTERRUPT_GRACE = Duration.ofMillis(500);

    private Sample() {}

    @SuppressWarnings("SystemExitOutsideMain") // It is the whole body of each sample's main.
    public static void run(Callable<Integer> sample, String[] arguments) {
        CommandLine line = new CommandLine(sample);
        line.getCommandSpec()
                .addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build());
        System.exit(line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!wasInterrupted()) {
                        System.err.println("error: " + Objects.toString(failure.getMessage(), failure.toString()));
                    }
                    return 1;
                })
                .execute(arguments));
    }

    /** Whether a failure that has just happened came of Ctrl-C. */
    public static boolean wasInterrupted() {
        Waiting.sleep(INTERRUPT_GRACE);
        return Cleanup.isExiting();
    }

    /** Refuses a number below 1 as wrong usage. */
    public static final class Positive implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("[1-9][0-9]{0,8}")) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not a whole number from 1 up");
            }
            return Integer.valueOf(text);
        }
    }
}
