package dev.tailrace.console.link;

import dev.tailrace.api.Attachment;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Answers each route as a test says, and remembers what it was sent. Calls end at once, unless they are held. */
public final class ScriptedAppliance implements Appliance {
    private final Map<Route<?, ?>, Function<Object, ?>> answers = new HashMap<>();
    private final List<Map.Entry<Route<?, ?>, Object>> calls = new ArrayList<>();
    private final List<Runnable> held = new ArrayList<>();
    private boolean holding;

    /** One that is signed in to this. */
    public Link link() {
        Link link = new Link(this::execute, Runnable::run);
        link.use(this);
        return link;
    }

    public <Q, R> void on(Route<Q, R> route, Function<Q, R> answer) {
        answers.put(route, body -> answer.apply(route.request().cast(body)));
    }

    public <Q> List<Q> sent(Route<Q, ?> route) {
        return calls.stream()
                .filter(call -> call.getKey().equals(route))
                .map(call -> route.request().cast(call.getValue()))
                .toList();
    }

    /** The calls that {@code action} makes, for the test to end when it likes. */
    public List<Runnable> hold(Runnable action) {
        held.clear();
        holding = true;
        action.run();
        holding = false;
        return List.copyOf(held);
    }

    @Override
    public <Q, R> R call(Route<Q, R> route, String name, Q body, Duration timeout) {
        calls.add(Map.entry(route, body));
        if (!answers.containsKey(route)) {
            throw new AssertionError("No call was expected of " + route);
        }
        return route.response().cast(answers.get(route).apply(body));
    }

    @Override
    public void fetch(Route<Empty, Attachment> route, String name, OutputStream into) {
        throw new AssertionError("No file was expected of " + route);
    }

    @Override
    public String address() {
        return "https://appliance.invalid";
    }

    @Override
    public void close() {}

    private void execute(Runnable call) {
        if (holding) {
            held.add(call);
        } else {
            call.run();
        }
    }
}
