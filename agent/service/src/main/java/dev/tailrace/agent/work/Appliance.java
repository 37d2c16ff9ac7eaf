package dev.tailrace.agent.work;

import dev.tailrace.api.Route;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.ApplianceClient;
import java.time.Duration;

/** The appliance, as an enrolled agent calls it. */
public interface Appliance {
    static Appliance through(ApplianceClient client) {
        return new Appliance() {
            @Override
            public <Q, R> R call(Route<Q, R> route, Q body) {
                return client.call(route, body);
            }

            @Override
            public <Q, R> R call(Route<Q, R> route, Q body, Duration timeout) {
                return client.call(route, null, body, timeout);
            }
        };
    }

    /** Throws a {@link FaultException} when the appliance is away or refuses. */
    <Q, R> R call(Route<Q, R> route, Q body);

    /** As above, giving up sooner than the route's own limit. */
    default <Q, R> R call(Route<Q, R> route, Q body, Duration timeout) {
        return call(route, body);
    }
}
