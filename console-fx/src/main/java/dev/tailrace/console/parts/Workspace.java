package dev.tailrace.console.parts;

import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Link;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.Node;

/** What every page works with. */
public record Workspace(Link link, FleetModel fleet, Dialogs dialogs, FileChoices files, Navigation navigation) {
    /** Asks, and then makes a call. The question stays open until that has worked, and shows why it has not. */
    public <R> void attempt(Dialogs.Question question, Node body, Function<Appliance, R> work, Consumer<R> done) {
        Activity activity = new Activity(link);
        dialogs.carryOut(
                question,
                body,
                activity,
                close -> activity.call(work, result -> {
                    close.run();
                    done.accept(result);
                }));
    }
}
