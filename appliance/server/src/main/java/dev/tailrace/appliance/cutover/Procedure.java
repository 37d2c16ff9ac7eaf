package dev.tailrace.appliance.cutover;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.compares.CompareRun;
import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverStep;
import dev.tailrace.api.cutover.CutoverTask;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.TargetFindings;
import dev.tailrace.api.faults.CompareFault;
import dev.tailrace.api.faults.CutoverFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pipelines.TableProgress;
import dev.tailrace.api.work.JobResult;
import dev.tailrace.appliance.configuration.Reversals;
import dev.tailrace.appliance.pipelines.Engagements;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one cut-over. The application is down while it runs, so the cheap questions come first and it ends at the first no. A dry
 * run asks them all.
 */
final class Procedure {
    private static final Predicate<Gap.Kind> PARTS = Gap.Kind::isPartOfTable;
    private static final Predicate<Gap.Kind> COUNTERS = Gap.Kind.COUNTER::equals;
    private static final Predicate<Gap.Kind> OBJECTS = PARTS.or(COUNTERS).negate();

    private final Engagements.Engagement pipeline;
    private final CutoverRequest request;
    private final InstantSource clock;
    private final Instant began;
    private final Report report;
    private final Envoy envoy;
    private final Map<String, Tally> tallies = new LinkedHashMap<>();
    private final @Nullable WayBack wayBack;
    private final Consumer<Cutover> keep;

    private volatile @Nullable String cancelledBy;

    /** {@code keep} stores the report after each step. */
    Procedure(
            Engagements.Engagement pipeline,
            CutoverRequest request,
            Reversals reversals,
            InstantSource clock,
            Consumer<Cutover> keep) {
        this.pipeline = pipeline;
        this.request = request;
        this.clock = clock;
        this.keep = keep;
        began = clock.instant();
        report = new Report(request, pipeline.user(), began);
        envoy = new Envoy(pipeline, this::check);
        wayBack = Boolean.TRUE.equals(request.reverse()) ? new WayBack(pipeline, reversals, report) : null;
        var acceptance = new Acceptance(request.accept());
        pipeline.targets().forEach(target -> tallies.put(target, new Tally(target, acceptance)));
        showTargets();
    }

    Cutover soFar() {
        return report.soFar();
    }

    void cancel(String user) {
        cancelledBy = user;
    }

    /** Throws what cuts it short. */
    void run() {
        catchUp();
        if (wayBack != null) {
            wayBack.judge(envoy);
            keep.accept(report.soFar());
            if (isRefused()) {
                return;
            }
        }
        survey();
        if (isRefused()) {
            return;
        }
        Stillness quiet = awaitQuiet();
        if (isRefused()) {
            return;
        }
        compare();
        if (isRefused()) {
            return;
        }
        moveCounters();
        if (isRefused()) {
            return;
        }
        confirmQuiet(quiet);
        if (report.isClear() && !request.dryRun()) {
            stop();
            if (wayBack != null) {
                keep.accept(report.soFar());
                wayBack.start(new Envoy(pipeline, this::checkWanted));
            }
        }
    }

    private boolean isRefused() {
        return !report.isClear() && !request.dryRun();
    }

    private void check() {
        checkWanted();
        pipeline.upset().ifPresent(upset -> {
            throw CutoverFault.CUTOVER_INTERRUPTED.exception(upset);
        });
    }

    private void checkWanted() {
        Long limit = request.timeoutSeconds();
        if (cancelledBy != null) {
            throw CutoverFault.CUTOVER_INTERRUPTED.exception("The cut-over was cancelled by " + cancelledBy + ".");
        }
        if (limit != null && !clock.instant().isBefore(began.plusSeconds(limit))) {
            throw CutoverFault.CUTOVER_TIMED_OUT.exception(
                    "The cut-over had not ended after " + count(limit, "second") + ".");
        }
    }

    /** A table that is only doubted is left to the compare, which may clear it. */
    private void catchUp() {
        report.doing(CutoverStep.Kind.CATCH_UP, "Waiting for the targets.");
        Fault obstacle = envoy.catchUp().obstacle();
        boolean held = Stream.ofNullable(pipeline.status().progress())
                .flatMap(progress -> progress.targets().stream())
                .flatMap(target -> target.tables().stream())
                .anyMatch(table -> table.state() == TableProgress.State.HELD);
        if (obstacle != null && held) {
            throw new FaultException(notInStep(obstacle));
        }
        done(CutoverStep.Kind.CATCH_UP, "Every table is loaded, and the stream has caught up.", List.of());
    }

    private void survey() {
        boolean create = request.createRemaining() && !request.dryRun();
        gather(
                CutoverStep.Kind.REMAINING,
                create ? CutoverTask.CREATE : CutoverTask.SURVEY,
                (tally, found) -> tally.take(found, request.createRemaining() && request.dryRun()));
        int created = tallies.values().stream().mapToInt(Tally::created).sum();
        judge(
                CutoverStep.Kind.REMAINING,
                PARTS,
                created == 0 ? "" : (create ? "Created " : "Would create ") + count(created, "") + ". ",
                "None is lacking.",
                request.createRemaining()
                        ? "Create them on the target, or name them with --accept."
                        : "Use --create-remaining or --script between servers of one engine, create them yourself, or name them with --accept.");
        judge(
                CutoverStep.Kind.OBJECTS,
                OBJECTS,
                "",
                "None is lacking.",
                "Create them on the target, add a table with tailrace pipeline add-tables, or name them with --accept.");
    }

    private Stillness awaitQuiet() {
        int seconds = Objects.requireNonNullElse(request.quietSeconds(), CutoverRequest.DEFAULT_QUIET_SECONDS);
        String time = count(seconds, "second");
        report.doing(CutoverStep.Kind.QUIET, "Watching the source for " + time + ".");
        Stillness first = Stillness.observe(envoy);
        Instant until = clock.instant().plusSeconds(seconds);
        while (clock.instant().isBefore(until)) {
            envoy.rest();
        }
        Stillness second = Stillness.observe(envoy);
        Optional<Fault> stir = second.stirSince(first, "within " + time);
        String unseen = second.heard().unseen();
        done(
                CutoverStep.Kind.QUIET,
                stir.map(Fault::message)
                        .orElse("Nothing changed for " + time + ", and the targets have all of it."
                                + (unseen == null ? "" : " " + unseen)),
                stir.stream().toList());
        return second;
    }

    private void compare() {
        report.doing(CutoverStep.Kind.COMPARE, "Beginning.");
        CompareRun run = envoy.compare(progress -> {
            report.show(progress);
            report.doing(
                    CutoverStep.Kind.COMPARE,
                    count(progress.tablesDone(), "") + " of " + count(progress.tables(), "table") + ", "
                            + count(progress.rows(), "row") + ".");
        });
        Optional<Fault> objection = switch (run.state()) {
            case EQUAL ->
                run.tables() == pipeline.tableCount() * tallies.size()
                        ? Optional.empty()
                        : Optional.of(CutoverFault.CUTOVER_NOT_COMPARED.fault(
                                "Another compare, of only some tables, began first.", "Cut over again."));
            case DIFFERENT ->
                Optional.of(CompareFault.DRIFT_FOUND.fault(
                        "The compare found " + count(run.drift().total(), "row") + " missing, extra or different.",
                        "See tailrace pipeline compare " + pipeline.name() + " --last, repair, and cut over again."));
            case CANCELLED -> Optional.of(CutoverFault.CUTOVER_NOT_COMPARED.fault("The compare was cancelled."));
            case RUNNING, INCOMPLETE, FAILED ->
                Optional.of(CutoverFault.CUTOVER_NOT_COMPARED.fault("The compare did not judge every table."
                        + Stream.concat(
                                        Stream.ofNullable(run.fault()),
                                        run.findings().stream().flatMap(finding -> Stream.ofNullable(finding.fault())))
                                .findFirst()
                                .map(fault -> " " + fault.message())
                                .orElse("")));
        };
        done(
                CutoverStep.Kind.COMPARE,
                objection
                        .map(Fault::message)
                        .orElse(count(run.rows(), "row") + " of " + count(run.tables(), "table") + ": all are equal."),
                objection.stream().toList());
    }

    private void moveCounters() {
        gather(
                CutoverStep.Kind.COUNTERS,
                request.dryRun() ? CutoverTask.COUNT : CutoverTask.ADVANCE,
                (tally, found) -> tally.take(found, false));
        List<CounterMove> all =
                tallies.values().stream().flatMap(Tally::counters).toList();
        String moved = (request.dryRun() ? "Would move " : "Moved ")
                + count(all.stream().filter(CounterMove::moved).count(), "") + " of " + count(all.size(), "") + ". ";
        judge(
                CutoverStep.Kind.COUNTERS,
                COUNTERS,
                all.isEmpty() ? "" : moved,
                all.isEmpty() ? "There is none to move." : "",
                "Mend what the report says of each, or name them with --accept and set them yourself.");
    }

    /** A table or a view may have been made during the compare, which the log does not show. */
    private void confirmQuiet(Stillness before) {
        List<Fault> objections = new ArrayList<>();
        if (!request.dryRun()) {
            gather(CutoverStep.Kind.STILL_QUIET, CutoverTask.SURVEY, Tally::retake);
            tallies.values()
                    .forEach(tally -> objections.addAll(tally.objections(
                            COUNTERS.negate(), "Find out what is changing the databases, and cut over again.")));
        }
        report.doing(CutoverStep.Kind.STILL_QUIET, "Looking again.");
        Stillness now = Stillness.observe(envoy);
        now.stirSince(before, "during the cut-over")
                .or(() -> Optional.ofNullable(now.log().obstacle()).map(Procedure::notInStep))
                .ifPresent(objections::add);
        done(
                CutoverStep.Kind.STILL_QUIET,
                objections.isEmpty()
                        ? "Nothing has changed since."
                        : objections.get(0).message(),
                objections);
    }

    /** The order cannot be taken back, so nothing ends the wait for it. */
    private void stop() {
        check();
        report.doing(CutoverStep.Kind.STOP, "Waiting for the agent.");
        keep.accept(report.soFar());
        try {
            Envoy.outcome(pipeline.stop());
        } catch (FaultException e) {
            Fault fault = e.fault();
            throw new FaultException(new Fault(
                    fault.code(),
                    "The targets are right, and the pipeline has not stopped. It replicates no more. "
                            + fault.message(),
                    fault.remedy()));
        }
        report.done(CutoverStep.Kind.STOP, "The source holds nothing for it any more.", List.of());
    }

    private void gather(CutoverStep.Kind step, CutoverTask task, BiConsumer<Tally, TargetFindings> take) {
        report.doing(step, "Reading the catalogs.");
        List<TargetFindings> found = envoy.run(task, JobResult.CutoverFound.class, doing -> report.doing(step, doing))
                .targets();
        found.forEach(findings -> take.accept(requireNonNull(tallies.get(findings.target())), findings));
        showTargets();
        found.stream()
                .flatMap(findings -> Stream.ofNullable(findings.fault()))
                .findFirst()
                .ifPresent(fault -> {
                    throw new FaultException(fault);
                });
    }

    private void judge(CutoverStep.Kind step, Predicate<Gap.Kind> kinds, String deeds, String whenNone, String remedy) {
        List<Gap> gaps =
                tallies.values().stream().flatMap(tally -> tally.gaps(kinds)).toList();
        String lacking = gaps.isEmpty()
                ? whenNone
                : count(gaps.size(), "") + " lacking, "
                        + count(gaps.stream().filter(Gap::accepted).count(), "") + " accepted.";
        done(
                step,
                (deeds + lacking).strip(),
                tallies.values().stream()
                        .flatMap(tally -> tally.objections(kinds, remedy).stream())
                        .toList());
    }

    private void done(CutoverStep.Kind step, String summary, List<Fault> objections) {
        report.done(step, summary, objections);
        keep.accept(report.soFar());
    }

    private void showTargets() {
        report.show(tallies.values().stream().map(Tally::shown).toList());
    }

    private static Fault notInStep(Fault obstacle) {
        return CutoverFault.CUTOVER_NOT_IN_STEP.fault(obstacle.message(), obstacle.remedy());
    }

    /** With no noun, the number alone. */
    private static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d", number)
                + (noun.isEmpty() ? "" : " " + noun + (number == 1 ? "" : "s"));
    }
}
