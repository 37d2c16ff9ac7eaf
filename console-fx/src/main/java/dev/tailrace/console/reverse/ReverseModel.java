package dev.tailrace.console.reverse;

import dev.tailrace.api.Routes;
import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.pipelines.PipelinePlan;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.pipelines.PipelineStatus;
import dev.tailrace.api.reverse.Counterpart;
import dev.tailrace.api.reverse.Reverse;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Directions;
import dev.tailrace.console.link.Link;
import dev.tailrace.console.link.Outputs;
import dev.tailrace.console.parts.Notice;
import dev.tailrace.console.parts.Tone;
import dev.tailrace.console.tables.Plans;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** A pipeline's way back, on its way from a choice to a start. Only an agent can plan one, so it is stored before it is checked. */
public final class ReverseModel {
    /** What it is for, and for both directions which write stands. */
    enum Way {
        ONE_WAY,
        LATEST_COMMIT,
        PREFER_SOURCE,
        PREFER_TARGET
    }

    final ObjectProperty<Way> way = new SimpleObjectProperty<>();
    final StringProperty name = new SimpleStringProperty("");

    /** Whether it exists, and so has its name. */
    final BooleanProperty stored = new SimpleBooleanProperty();

    /** Null until it is stored and checked as it is chosen now. */
    final ObjectProperty<PipelinePlan> plan = new SimpleObjectProperty<>();

    final Activity activity;
    private final String pipeline;
    private final String source;
    private final String target;
    private final boolean loaded;

    ReverseModel(Link link, PipelineStatus status) {
        activity = new Activity(link);
        pipeline = status.name();
        source = status.spec().source().connection();
        target = status.spec().targetNames().get(0);
        loaded = Directions.holdsLoad(status.state());
        Counterpart other = status.counterpart();
        stored.set(other != null);
        name.set(other == null ? pipeline + "-back" : other.name());
        way.set(
                other != null
                        ? way(other.reverse())
                        : loaded && status.relay() == null ? Way.LATEST_COMMIT : Way.ONE_WAY);
        way.subscribe((was, now) -> {
            plan.set(null);
            activity.fault.set(null);
        });
    }

    /** Why a pipeline can have no way back made or changed now. The appliance knows of more reasons. */
    public static Optional<String> objection(PipelineStatus status, Outputs outputs) {
        List<String> targets = status.spec().targetNames();
        if (status.state() == PipelineState.CREATED && status.counterpart() == null) {
            return Optional.of("it has not been started");
        }
        return Directions.of(status)
                .againstReverse()
                .or(() -> targets.size() > 1
                        ? Optional.of("it has several targets")
                        : outputs.againstReading(targets.get(0)));
    }

    String title(Way choice) {
        return switch (choice) {
            case ONE_WAY -> "One way, after a migration";
            case LATEST_COMMIT -> "Both directions: the latest commit wins";
            case PREFER_SOURCE -> "Both directions: " + source + " wins";
            case PREFER_TARGET -> "Both directions: " + target + " wins";
        };
    }

    /** What the chosen way takes for granted. */
    Notice caution(Way choice) {
        if (choice != Way.ONE_WAY) {
            return new Notice(
                    Tone.NEUTRAL,
                    "It loads nothing, so write to " + target + " only once it streams.",
                    "From then on, make schema changes on both sides yourself. Tables and rules stay as they are."
                            + (choice == Way.LATEST_COMMIT
                                    ? " The two servers' clocks decide which commit is the later."
                                    : ""));
        }
        return loaded
                ? new Notice(
                        Tone.WARNING,
                        "It can start only once " + pipeline + " is stopped.",
                        "Cut over, under More, checks that both sides are in step, stops it, and can leave the reverse running.")
                : new Notice(
                        Tone.NEUTRAL,
                        "It loads nothing: it takes both sides to be in step now.",
                        "What was written to " + target + " before it starts does not reach " + source + ".");
    }

    /** What {@link #next} does. */
    String action() {
        PipelinePlan shown = plan.get();
        if (shown == null) {
            return stored.get() ? "Save and check" : "Create and check";
        }
        if (!Plans.isReady(shown)) {
            return "Check again";
        }
        return Plans.empties(shown) ? "Confirm and start" : "Start it";
    }

    /** Stores and checks it or, once nothing stands in the way, starts it. */
    void next(Runnable started) {
        PipelinePlan shown = plan.get();
        if (shown == null || !Plans.isReady(shown)) {
            store();
            return;
        }
        String reverse = name.get();
        activity.call(client -> Plans.start(client, Routes.START_PIPELINE, reverse, shown), result -> {
            switch (result.outcome()) {
                case STARTED, RESUMED, ALREADY_RUNNING -> started.run();
                case NEEDS_CONFIRMATION, REFUSED -> plan.set(result.plan());
            }
        });
    }

    private void store() {
        String wanted = name.get().isBlank() ? null : name.get().strip();
        ReverseRequest request = switch (way.get()) {
            case ONE_WAY -> new ReverseRequest(wanted, null, null, false);
            case LATEST_COMMIT -> new ReverseRequest(wanted, Reverse.Conflicts.LATEST_COMMIT, null, false);
            case PREFER_SOURCE -> new ReverseRequest(wanted, Reverse.Conflicts.PREFERRED_SIDE, source, false);
            case PREFER_TARGET -> new ReverseRequest(wanted, Reverse.Conflicts.PREFERRED_SIDE, target, false);
        };
        plan.set(null);
        activity.call(client -> client.call(TopologyRoutes.REVERSE, pipeline, request), spec -> {
            name.set(spec.name());
            stored.set(true);
            activity.call(client -> client.callFor(Routes.PLAN_PIPELINE, spec.name()), plan::set);
        });
    }

    private Way way(Reverse reverse) {
        if (reverse.conflicts() == null) {
            return Way.ONE_WAY;
        }
        return reverse.conflicts() == Reverse.Conflicts.LATEST_COMMIT
                ? Way.LATEST_COMMIT
                : source.equals(reverse.prefer()) ? Way.PREFER_SOURCE : Way.PREFER_TARGET;
    }
}
