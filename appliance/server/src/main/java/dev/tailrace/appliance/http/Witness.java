package dev.tailrace.appliance.http;

import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.faults.Fault;
import org.jspecify.annotations.Nullable;

/** Is told of every request that has an admitted caller. */
public interface Witness {
    /** Called before the route's handler, which does not run if this throws. What it returns is called before the answer is sent. */
    Ending began(Route<?, ?> route, Call<?> call);

    /** The caller's role did not reach. The call has no body. */
    default void refused(Route<?, ?> route, Call<Empty> call, Fault fault) {}

    /** Takes either a result or a failure. */
    @FunctionalInterface
    interface Ending {
        Ending NONE = (result, failure) -> {};

        void accept(@Nullable Object result, @Nullable Throwable failure);
    }
}
