package dev.tailrace.console.link;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.jspecify.annotations.Nullable;

/** Makes every call off the FX thread, and hands its result back on it. All else here belongs to the FX thread. */
public final class Link implements AutoCloseable {
    /** Why the appliance cannot be reached, or null while it can. */
    public final ObjectProperty<Fault> outage = new SimpleObjectProperty<>();

    /** Whether the appliance has refused the sign-in. */
    public final BooleanProperty expired = new SimpleBooleanProperty();

    private final Executor background;
    private final Executor foreground;
    private @Nullable Appliance client;
    private int signOuts;

    public Link(Executor background, Executor foreground) {
        this.background = background;
        this.foreground = foreground;
    }

    /** Null signs out. */
    public void use(@Nullable Appliance signedIn) {
        if (signedIn == null) {
            signOuts++;
        }
        client = signedIn;
        outage.set(null);
        expired.set(false);
    }

    public String address() {
        return client == null ? "" : client.address();
    }

    /** Nothing comes of a call that ends after a sign-out: the pages that asked are gone. */
    public <R> void call(Function<Appliance, R> work, Consumer<R> done, Consumer<Fault> failed) {
        Appliance used = client;
        if (used == null) {
            failed.accept(ApplianceFault.NOT_SIGNED_IN.fault("You are not signed in.", "Sign in again."));
            return;
        }
        int asked = signOuts;
        run(
                () -> work.apply(used),
                result -> {
                    if (asked == signOuts) {
                        done.accept(result);
                    }
                },
                fault -> {
                    if (asked != signOuts) {
                        return;
                    }
                    if (fault.is(ApplianceFault.NOT_SIGNED_IN)) {
                        expired.set(expired.get() || used.equals(client));
                        failed.accept(ApplianceFault.NOT_SIGNED_IN.fault(
                                "Your sign-in had expired, so nothing was done.", "Try again."));
                    } else {
                        failed.accept(fault);
                    }
                });
    }

    /** For work that may block and needs no sign-in. */
    public <R> void run(Supplier<R> work, Consumer<R> done, Consumer<Fault> failed) {
        background.execute(() -> {
            try {
                R result = work.get();
                foreground.execute(() -> done.accept(result));
            } catch (FaultException e) {
                foreground.execute(() -> failed.accept(e.fault()));
            } catch (RuntimeException e) {
                foreground.execute(() -> failed.accept(ClientFault.CONSOLE_ERROR.fault(
                        "The console met a " + e.getClass().getName() + ".")));
            }
        });
    }

    @Override
    public void close() {
        Appliance open = client;
        client = null;
        if (open != null) {
            background.execute(open::close);
        }
    }
}
