package dev.tailrace.samples.faults;

import dev.tailrace.api.Routes;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.LogEntry;
import dev.tailrace.api.pipelines.PipelineProgress;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.samples.faults.Schedule.Round;
import dev.tailrace.testkit.machine.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Strikes round after round, and after each waits for the product to recover by itself. */
final class Trial {
    private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(3);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
    private static final Set<PipelineState> HALTED =
            EnumSet.of(PipelineState.FAILED, PipelineState.PAUSED, PipelineState.STOPPED, PipelineState.ARCHIVED);

    /** What each connection to a target carries in a second while the load is to last. */
    private static final int LOAD_RATE = 1 << 20;

    private static final int ONE_IN_THE_LOAD_IN = 6;
    private static final int LOG_LINES_SHOWN = 25;

    private final Bank bank = new Bank(30_000);
    private final Site site;
    private final Tally tally;
    private final List<Flow> flows;

    Trial(Site site, long seed, Tally tally) {
        this.site = site;
        this.tally = tally;
        var postgres = Background.supply(() -> new Flow(site, bank, Victim.POSTGRES_SOURCE, "from-postgres", seed));
        var mysql = Background.supply(() -> new Flow(site, bank, Victim.MYSQL_SOURCE, "from-mysql", ~seed));
        flows = List.of(Background.join(postgres), Background.join(mysql));
    }

    List<Flow> flows() {
        return flows;
    }

    void run(List<Round> schedule) {
        Deque<Round> rounds = new ArrayDeque<>(schedule);
        load(rounds, 1 + (schedule.size() - 1) / ONE_IN_THE_LOAD_IN);
        while (!rounds.isEmpty()) {
            Round round = rounds.remove();
            strike(round, false);
            long over = System.nanoTime();
            awaitRecovery(round);
            tally.recovered(round, Duration.ofNanos(System.nanoTime() - over));
        }
        Background.forEach(flows, flow -> {
            flow.writers().close();
            site.product().awaitCaughtUp(flow.name(), RECOVERY_LIMIT);
            flow.audit();
        });
    }

    /** What the run and the appliance know of each pipeline. */
    String evidence() {
        StringJoiner text = new StringJoiner("\n");
        for (Flow flow : flows) {
            text.add("").add(flow.toString());
            try {
                text.add(describe(status(flow)));
                List<LogEntry> log =
                        site.api().callFor(Routes.PIPELINE_LOG, flow.name()).entries();
                log.subList(Math.max(0, log.size() - LOG_LINES_SHOWN), log.size())
                        .forEach(entry -> text.add("  " + entry.at() + " " + entry.level() + " " + entry.message()));
            } catch (FaultException e) {
                text.add(e.fault().toString());
            }
        }
        return text.toString();
    }

    /** Slows the load, and strikes each time that more rows have arrived, for as long as a target lacks some. */
    private void load(Deque<Round> rounds, int mostRounds) {
        throttle(LOAD_RATE);
        Background.forEach(
                flows,
                flow -> site.product()
                        .cli("pipeline", "start", flow.name(), "--yes")
                        .succeeded());
        long all = (long) bank.accounts() * copies().count();
        for (int round = 0; round < mostRounds; round++) {
            long before = round == 0 ? 0 : accountsLoaded();
            await("more of the load", () -> {
                long now = accountsLoaded();
                return now != before || now == all;
            });
            if (accountsLoaded() == all) {
                break;
            }
            strike(rounds.remove(), true);
        }
        throttle(Long.MAX_VALUE);
        await("the tables to be in step", () -> flows.stream().allMatch(Flow::isBeingRead));
        awaitNextCommits();
    }

    private void strike(Round round, boolean inTheLoad) {
        Optional.ofNullable(site.pair()).ifPresent(Pair::awaitReady);
        if (round.largeTransaction()) {
            flows.forEach(flow -> flow.writers().askForLargeTransaction());
        }
        tally.striking(round, inTheLoad);
        Background.forEach(round.strikes(), site::strike);
        await("the bytes before a cut", () -> !site.isAboutToCut());
    }

    private void awaitRecovery(Round round) {
        Instant over = Instant.now();
        awaitNextCommits();
        if (round.strikes().stream().anyMatch(strike -> strike.victim() == Victim.APPLIANCE)) {
            await("the agent's next report", () -> flows.stream().allMatch(flow -> isReportedAfter(flow, over)));
        }
    }

    private boolean isReportedAfter(Flow flow, Instant moment) {
        Instant reported = status(flow).reportedAt();
        return reported != null && reported.isAfter(moment);
    }

    private void awaitNextCommits() {
        List<BooleanSupplier> arrivals = flows.stream().map(Flow::nextCommit).toList();
        await("a new commit on every target", () -> arrivals.stream().allMatch(BooleanSupplier::getAsBoolean));
    }

    private void await(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (true) {
            site.checkAllLive();
            flows.forEach(this::look);
            if (condition.getAsBoolean()) {
                return;
            }
            if (System.nanoTime() - start > RECOVERY_LIMIT.toNanos()) {
                throw new Violation("Stuck: waited " + RECOVERY_LIMIT.toSeconds() + " s in vain for " + what + ".");
            }
            Waiting.sleep(BETWEEN_LOOKS);
        }
    }

    private void look(Flow flow) {
        flow.check();
        PipelineStatus status = status(flow);
        if (HALTED.contains(status.state())) {
            throw new Violation("Needs an operator: " + describe(status));
        }
        if (!flow.isBeingRead() && isInStep(status, flow)) {
            flow.startReading();
        }
    }

    private PipelineStatus status(Flow flow) {
        return site.api().callFor(Routes.PIPELINE_STATUS, flow.name());
    }

    private static boolean isInStep(PipelineStatus status, Flow flow) {
        PipelineProgress progress = status.progress();
        return progress != null
                && progress.targets().stream()
                                .flatMap(target -> target.tables().stream())
                                .filter(table -> table.state() == TableProgress.State.IN_STEP)
                                .count()
                        == (long) Bank.TABLES.size() * flow.copies().size();
    }

    private static String describe(PipelineStatus status) {
        return status.name() + " is " + status.state().name().toLowerCase(Locale.ROOT) + "."
                + (status.fault() == null ? "" : " " + status.fault());
    }

    private long accountsLoaded() {
        return copies().mapToLong(copy -> copy.target().number("SELECT count(*) FROM accounts"))
                .sum();
    }

    private Stream<Copy> copies() {
        return flows.stream().flatMap(flow -> flow.copies().stream());
    }

    private void throttle(long bytesPerSecond) {
        site.proxy(Victim.POSTGRES_TARGET).throttle(bytesPerSecond);
        site.proxy(Victim.MYSQL_TARGET).throttle(bytesPerSecond);
    }
}
