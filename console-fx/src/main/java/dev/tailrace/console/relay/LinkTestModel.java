package dev.tailrace.console.relay;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.engines.Check;
import dev.tailrace.api.relay.LinkTest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Link;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** The test of the link from one agent to another. What came of it is forgotten when either changes. */
final class LinkTestModel {
    /** In the order in which they are tried. */
    private static final List<String> STEPS = List.of("Name", "TCP", "TLS", "Identity");

    final ObjectProperty<LinkTest> result = new SimpleObjectProperty<>();
    final Activity activity;
    private final ObservableValue<String> from;
    private final ObservableValue<String> to;

    LinkTestModel(Link link, ObservableValue<String> from, ObservableValue<String> to) {
        this.from = from;
        this.to = to;
        activity = new Activity(link);
        Stream.of(from, to)
                .forEach(end -> end.subscribe((was, now) -> {
                    result.set(null);
                    activity.fault.set(null);
                }));
    }

    void test() {
        String capture = from.getValue();
        String apply = to.getValue();
        result.set(null);
        if (capture.equals(apply)) {
            activity.refuse("A link takes two agents.", "Choose another for one end.");
            return;
        }
        activity.call(client -> client.call(TopologyRoutes.TEST_LINK, capture, new LinkTestRequest(apply)), test -> {
            if (capture.equals(from.getValue()) && apply.equals(to.getValue())) {
                result.set(test);
            }
        });
    }

    /** The steps after the one that failed. */
    static List<String> untried(LinkTest test) {
        return STEPS.stream().skip(test.steps().size()).toList();
    }

    static String verdict(LinkTest test) {
        return test.steps().stream()
                .filter(Check::blocks)
                .findFirst()
                .map(step -> "The link to " + test.address() + " fails at step "
                        + (test.steps().indexOf(step) + 1) + " of " + STEPS.size() + ".")
                .orElse("The link to " + test.address() + " works.");
    }
}
