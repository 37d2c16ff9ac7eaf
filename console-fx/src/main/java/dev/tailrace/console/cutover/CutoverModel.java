package dev.tailrace.console.cutover;

import dev.tailrace.api.CutoverRoutes;
import dev.tailrace.api.cutover.CounterMove;
import dev.tailrace.api.cutover.Cutover;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.cutover.CutoverScript;
import dev.tailrace.api.cutover.CutoverTarget;
import dev.tailrace.api.cutover.Gap;
import dev.tailrace.api.cutover.LastCutover;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.link.Watched;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.TickModel;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.parts.Typed;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/** A pipeline's running or latest cut-over, and the options of its next. */
public final class CutoverModel {
    /**
     * Something on one target.
     *
     * @param <T> a gap or a counter
     */
    record On<T>(String target, T it) {}

    /** Null until it has had one. */
    public final ObservableValue<Cutover> cutover;

    final Watched<LastCutover> last;
    final RowsModel<On<Gap>> gaps = new RowsModel<>(
            gap -> List.of(gap.target(), gap.it().item()),
            gap -> gap.it().kind().word() + " " + gap.it().name() + " " + gap.target());
    final RowsModel<On<CounterMove>> counters = new RowsModel<>(
            move -> List.of(move.target(), move.it().name()), move -> move.it().name() + " " + move.target());

    /** The items of the gaps that the next cut-over lets pass. */
    final TickModel<String> accepted = new TickModel<>();

    final BooleanProperty acceptAll = new SimpleBooleanProperty();
    final BooleanProperty createRemaining = new SimpleBooleanProperty();
    final BooleanProperty reverse = new SimpleBooleanProperty();
    final StringProperty quiet = new SimpleStringProperty("");
    final StringProperty timeout = new SimpleStringProperty("");
    final Activity activity;

    private final String pipeline;

    public CutoverModel(Link link, String pipeline) {
        this.pipeline = pipeline;
        activity = new Activity(link);
        last = new Watched<>(link, client -> client.callFor(CutoverRoutes.LAST, pipeline));
        cutover = last.value.map(LastCutover::cutover);
        cutover.map(Cutover::request)
                .subscribe(request -> Optional.ofNullable(request).ifPresent(this::offerAgain));
        cutover.map(Cutover::targets).orElse(List.of()).subscribe(this::list);
    }

    public void refresh() {
        last.refresh();
    }

    /**
     * Begins one with the options as they stand.
     *
     * @param starting that of the dialog, which shows a refusal
     */
    void start(boolean dryRun, Activity starting, Runnable begun) {
        try {
            Long quietSeconds = Typed.seconds("The quiet time", quiet.get(), 1, CutoverRequest.MAX_QUIET_SECONDS);
            CutoverRequest request = new CutoverRequest(
                    dryRun,
                    createRemaining.get(),
                    acceptAll.get()
                            ? List.of(CutoverRequest.ACCEPT_ALL)
                            : accepted.ticked.get().stream().sorted().toList(),
                    quietSeconds == null ? null : quietSeconds.intValue(),
                    Typed.seconds("The time limit", timeout.get(), 1, CutoverRequest.MAX_TIMEOUT_SECONDS),
                    reverse.get() ? true : null);
            starting.call(client -> client.call(CutoverRoutes.START, pipeline, request), started -> {
                last.value.set(new LastCutover(started));
                begun.run();
            });
        } catch (FaultException e) {
            starting.fault.set(e.fault());
        }
    }

    void cancel() {
        activity.call(client -> client.callFor(CutoverRoutes.CANCEL, pipeline), last.value::set);
    }

    void script(Consumer<CutoverScript> shown) {
        activity.call(client -> client.callFor(CutoverRoutes.SCRIPT, pipeline), shown);
    }

    static List<String> items(List<On<Gap>> gaps) {
        return gaps.stream().map(gap -> gap.it().item()).toList();
    }

    /** Whether it has ended with something lacking that was not accepted. */
    static boolean awaitsAcceptance(Cutover cutover) {
        return cutover.state() == Cutover.State.NO_GO
                && cutover.targets().stream()
                        .flatMap(target -> target.gaps().stream())
                        .anyMatch(gap -> !gap.accepted());
    }

    static Notice verdict(LastCutover last) {
        Cutover cutover = last.cutover();
        if (cutover == null) {
            return new Notice(
                    Tone.NEUTRAL,
                    "Not cut over yet",
                    "Stop whatever writes to the source first. A dry run shows what stands in the way.");
        }
        boolean dry = cutover.request().dryRun();
        String began = "Begun by " + cutover.startedBy() + " at " + Texts.time(cutover.startedAt()) + ".";
        return switch (cutover.state()) {
            case RUNNING ->
                new Notice(
                        Tone.ACCENT,
                        dry ? "Dry run under way" : "Cutting over",
                        began + " It goes on if you close the console.");
            case GO ->
                dry
                        ? new Notice(
                                Tone.SUCCESS,
                                "Dry run: nothing stands in the way",
                                "Nothing was changed, so do not move the application yet. " + began)
                        : new Notice(
                                Tone.SUCCESS,
                                "Go: the application can move to the "
                                        + (cutover.targets().size() > 1 ? "targets" : "target"),
                                "The cut-over stopped the pipeline"
                                        + (cutover.reverse() == null
                                                ? ". "
                                                : ", and " + cutover.reverse() + " now carries writes back. ")
                                        + began);
            case NO_GO ->
                new Notice(Tone.DANGER, dry ? "Dry run: no-go" : "No-go: keep the application on the source", began);
        };
    }

    private void offerAgain(CutoverRequest request) {
        reverse.set(Boolean.TRUE.equals(request.reverse()));
        createRemaining.set(request.createRemaining());
        quiet.set(request.quietSeconds() == null ? "" : Typed.spelling(request.quietSeconds()));
        timeout.set(request.timeoutSeconds() == null ? "" : Typed.spelling(request.timeoutSeconds()));
    }

    /** What was accepted wholesale is offered again item by item, so that nothing new passes unseen. */
    private void list(List<CutoverTarget> targets) {
        List<On<Gap>> all = each(targets, CutoverTarget::gaps);
        gaps.show(all);
        counters.show(each(targets, CutoverTarget::counters));
        accepted.tick(items(all.stream().filter(gap -> gap.it().accepted()).toList()), true);
    }

    private static <T> List<On<T>> each(List<CutoverTarget> targets, Function<CutoverTarget, List<T>> part) {
        return targets.stream()
                .flatMap(target -> part.apply(target).stream().map(it -> new On<>(target.target(), it)))
                .toList();
    }
}
