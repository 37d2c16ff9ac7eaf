package dev.tailrace.samples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Routes;
import dev.tailrace.api.tables.TableName;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.postgres.PostgresBinaries;
import dev.tailrace.testkit.postgres.PostgresComparison;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.Sql;
import dev.tailrace.testkit.sql.Traffic;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/demo}. */
@Command(
        name = "demo",
        description =
                "Replicates a busy shop between two PostgreSQL servers on this machine. All that it starts listens on loopback, and is removed at the end.")
public final class Demo implements Callable<Integer> {
    static final String PIPELINE = "shop";

    private static final int SECONDS_WITHOUT_TERMINAL = 10;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            converter = Sample.Positive.class,
            description = "Trade for N seconds, then prove both sides equal. Default: until Ctrl-C on a terminal, else "
                    + SECONDS_WITHOUT_TERMINAL + ".")
    private @Nullable Integer seconds;

    @Option(names = "--console", description = "Open the desktop console, signed in. It closes with the demo.")
    private boolean openConsole;

    public static void main(String[] arguments) {
        Sample.run(new Demo(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        if (openConsole) {
            ConsoleWindow.requireDisplay();
        }
        boolean terminal = onTerminal();
        if (seconds == null && !terminal) {
            seconds = SECONDS_WITHOUT_TERMINAL;
        }
        System.out.println("Starting two PostgreSQL "
                + PostgresBinaries.newest().version() + " servers, and filling a shop on the first.");
        PostgresDatabase shop = PostgresServer.builder().start().newDatabase("shop");
        PostgresDatabase reporting = PostgresServer.builder().start().newDatabase("reporting");
        try (InputStream script = requireNonNull(Demo.class.getResourceAsStream("shop.sql"))) {
            shop.execute(new String(script.readAllBytes(), UTF_8));
        }

        System.out.println("Starting an appliance and an agent.");
        Installation tailrace = Installation.start();
        tailrace.product().definePipeline(PIPELINE, Installation.AGENT, shop, reporting, "public.*");
        try (Traffic trade = new Traffic(shop, Demo::trade)) {
            System.out.println("Starting the pipeline while orders come in.");
            tailrace.product().prepareAndStart(PIPELINE);
            System.out.println(Directions.write(tailrace, shop, reporting));
            StatusLine line = new StatusLine(terminal);
            if (openConsole) {
                System.out.println("Opening the console.");
                ConsoleWindow.open(tailrace, line::note);
            }
            System.out.println(
                    seconds == null ? "Ctrl-C ends the demo and removes all of it." : "Trading for " + seconds + " s.");
            watch(tailrace, trade, line);
        }
        tailrace.product().awaitCaughtUp(PIPELINE, Waiting.PATIENCE);
        return prove(shop, reporting);
    }

    private static void trade(Sql shop, long step) {
        shop.execute("CALL trade()");
        Waiting.sleep(Duration.ofMillis(2));
    }

    private void watch(Installation tailrace, Traffic trade, StatusLine line) {
        try (line) {
            for (long second = 0; seconds == null || second < seconds; second++) {
                Waiting.sleep(Duration.ofSeconds(1));
                trade.awaitSteps(0);
                line.show(tailrace.api().callFor(Routes.PIPELINE_STATUS, PIPELINE));
            }
        }
    }

    private static int prove(PostgresDatabase shop, PostgresDatabase reporting) {
        System.out.println("\nTrade has ended. Comparing every row by plain SQL:");
        boolean equal = true;
        for (TableName table : shop.tables()) {
            List<String> differences = PostgresComparison.differences(shop, reporting, List.of(table));
            long rows = shop.number("SELECT count(*) FROM " + PostgresDatabase.quote(table));
            System.out.printf(
                    Locale.ROOT,
                    "  %-18s %,9d rows  %s%n",
                    table,
                    rows,
                    differences.isEmpty() ? "equal" : differences.get(0));
            equal &= differences.isEmpty();
        }
        System.out.println(equal ? "Both sides are equal." : "The two sides differ.");
        return equal ? 0 : 1;
    }

    /** From Java 22 on there may be a console with no terminal behind it. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean onTerminal() {
        Console console = System.console();
        try {
            return console != null
                    && (boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
