package dev.tailrace.console.link;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** Something on the appliance that is asked for again and again. Its last value stays when a call fails, unless it is gone. */
public final class Watched<T> {
    /** Null until the first answer. */
    public final ObjectProperty<T> value = new SimpleObjectProperty<>();

    public final ObjectProperty<Fault> fault = new SimpleObjectProperty<>();

    private final Link link;
    private final Function<Appliance, T> read;
    private boolean asking;

    public Watched(Link link, Function<Appliance, T> read) {
        this.link = link;
        this.read = read;
    }

    /** Its fault, unless the whole appliance is lost, which is shown anyway. */
    public ObservableValue<Fault> ownFault() {
        return fault.flatMap(cause -> link.outage.isNull().map(reachable -> reachable ? cause : null));
    }

    /** Calls do not pile up behind a slow appliance. */
    public void refresh() {
        if (asking || link.expired.get()) {
            return;
        }
        asking = true;
        link.call(
                read,
                answer -> {
                    asking = false;
                    fault.set(null);
                    if (!answer.equals(value.get())) {
                        value.set(answer);
                    }
                },
                cause -> {
                    asking = false;
                    if (cause.is(ApplianceFault.NOT_FOUND)) {
                        value.set(null);
                    }
                    fault.set(cause.is(ApplianceFault.NOT_SIGNED_IN) ? null : cause);
                });
    }
}
