package dev.tailrace.console.parts;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.console.link.Activity;
import dev.tailrace.console.link.Appliance;
import dev.tailrace.console.link.FleetModel;
import dev.tailrace.console.link.Link;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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

    /**
     * As {@link #attempt}, for a form. {@code read} runs on the FX thread at each confirmation, and may refuse what was typed.
     */
    public <Q, R> void submit(
            Dialogs.Question question,
            Node form,
            Supplier<Q> read,
            BiFunction<Appliance, Q, R> work,
            Consumer<R> done) {
        Activity activity = new Activity(link);
        dialogs.carryOut(question, form, activity, close -> {
            try {
                Q request = read.get();
                activity.call(client -> work.apply(client, request), result -> {
                    close.run();
                    done.accept(result);
                });
            } catch (FaultException e) {
                activity.fault.set(e.fault());
            }
        });
    }

    /** Controls that are shown only to those who may use them. The appliance has the last word. */
    public Node forRole(UserRole least, Node... controls) {
        return Layout.when(fleet.may(least), Layout.whole(Layout.row(controls)));
    }
}
