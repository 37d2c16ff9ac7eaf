package dev.tailrace.samples.faults;

import dev.tailrace.samples.stage.Sample;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.mysql.MysqlRelease;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point of {@code samples/fault-run}. */
@Command(
        name = "fault-run",
        sortOptions = false,
        showDefaultValues = true,
        description =
                "Replicates between PostgreSQL and MySQL servers of its own while it kills and freezes them and the packaged Tailrace, and cuts their connections. Fails if anything is lost, doubled or seen in part, or if a pipeline needs an operator.")
public final class FaultRun implements Callable<Integer> {
    @Option(names = "--faults", paramLabel = "N", converter = Sample.Positive.class, description = "How many faults.")
    private int faults = Schedule.OPENING;

    @Option(names = "--seed", paramLabel = "S", description = "Chooses the faults and the traffic.")
    private long seed = 1;

    @Option(
            names = "--mysql",
            paramLabel = "RELEASE",
            description = "One of mysql_8_0, mysql_8_4, mysql_9 and mariadb.")
    private MysqlRelease release = MysqlRelease.MYSQL_8_4;

    @Option(
            names = "--standby",
            description = "Gives the agent a standby, which takes over at each kill or freeze of the primary.")
    private boolean standby;

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.Category.FORMAT, Locale.ROOT);
        Sample.run(new FaultRun(), arguments);
    }

    @Override
    public Integer call() throws IOException {
        if (!release.isInstalled()) {
            throw new IllegalStateException(release + " is not installed. Put it on the PATH or in a folder of"
                    + " $TAILRACE_ENGINES, or choose another release with --mysql.");
        }
        Tally tally = new Tally();
        System.err.println("Starting four servers, the appliance and the agent.");
        Site site = new Site(release, standby);
        System.out.printf(
                "Seed %d on %s, Java %s, %s, %d processors%n",
                seed,
                site,
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                Runtime.getRuntime().availableProcessors());
        Trial trial = new Trial(site, seed, tally);
        try {
            trial.run(Schedule.of(seed, faults, !Machine.WINDOWS));
        } catch (RuntimeException e) {
            if (Sample.wasInterrupted()) {
                return 1;
            }
            System.out.println(trial.evidence());
            tally.print(trial.flows());
            Tally.line("Logs", site.keepLogs().toString());
            Tally.line("Result", "FAILED. " + (e instanceof Violation ? e.getMessage() : e));
            return 1;
        }
        tally.print(trial.flows());
        Optional.ofNullable(site.pair()).ifPresent(pair -> Tally.line("Takeovers", String.valueOf(pair.takeovers())));
        Tally.line("Result", "Nothing lost, nothing doubled, no part of a transaction seen.");
        return 0;
    }
}
