package dev.tailrace.console.relay;

import dev.tailrace.api.Routes;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.connections.TestRequest;
import dev.tailrace.api.engines.Role;
import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.console.changes.SpecChange;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Link;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Another capture agent for a stored pipeline, or none. What that would cost is asked of the appliance for each that is chosen. */
public final class CaptureAgentModel {
    /** The choice of a pipeline whose own agent reads its source. */
    public static final String NONE = "";

    final ObjectProperty<String> chosen = new SimpleObjectProperty<>();
    final List<String> choices;

    /** Null while nothing would change, or the appliance has not said. */
    final ObjectProperty<ApplyResult> preview = new SimpleObjectProperty<>();

    final ObjectProperty<TestReport> sourceTest = new SimpleObjectProperty<>();
    final Activity activity;
    private final PipelineSpec spec;
    private final String current;

    CaptureAgentModel(Link link, FleetModel fleet, PipelineSpec spec) {
        this.spec = spec;
        activity = new Activity(link);
        current = Objects.requireNonNullElse(spec.source().agent(), NONE);
        choices = Stream.concat(Stream.of(NONE, current), fleet.workers().stream())
                .filter(name -> !name.equals(spec.agent()))
                .distinct()
                .toList();
        chosen.set(current);
        chosen.subscribe((was, now) -> foresee());
    }

    /** A choice, in words. */
    public static String name(String choice) {
        return choice.equals(NONE) ? "None: one agent does both" : choice;
    }

    /** Tests the source from the agent that would read it. */
    void testSource() {
        PipelineSpec.SourceSpec source = spec.source();
        TestRequest request = new TestRequest(
                chosen.get().equals(NONE) ? spec.agent() : chosen.get(),
                Role.SOURCE,
                source.mode(),
                source.broker(),
                source.logPath());
        sourceTest.set(null);
        ask(client -> client.call(Routes.TEST_CONNECTION, source.connection(), request), sourceTest::set);
    }

    /** If it would now do other than what was shown, that is shown instead. */
    void save(Runnable saved) {
        SpecChange change = change();
        ApplyResult shown = preview.get();
        activity.call(
                client -> change.makeAsShown(client, shown), instead -> instead.ifPresentOrElse(preview::set, saved));
    }

    private void foresee() {
        preview.set(null);
        sourceTest.set(null);
        activity.fault.set(null);
        if (!chosen.get().equals(current)) {
            ask(change()::foresee, preview::set);
        }
    }

    /** An answer is dropped if another agent was chosen meanwhile, and the appliance is then asked about that one. */
    private <R> void ask(Function<Appliance, R> question, Consumer<R> answered) {
        String about = chosen.get();
        activity.call(
                question,
                answer -> {
                    if (about.equals(chosen.get())) {
                        answered.accept(answer);
                    } else {
                        foresee();
                    }
                },
                fault -> {
                    if (!about.equals(chosen.get())) {
                        foresee();
                    }
                });
    }

    private SpecChange change() {
        String agent = chosen.get();
        return new SpecChange(spec.name(), now -> now.withSource(now.source().on(agent.equals(NONE) ? null : agent)));
    }
}
