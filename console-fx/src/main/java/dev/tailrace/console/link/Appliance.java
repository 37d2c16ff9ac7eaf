package dev.tailrace.console.link;

import dev.tailrace.api.Attachment;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.ApplianceClient;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The API as the pages call it. Every call blocks, and every failure is a {@link FaultException}. */
public interface Appliance extends AutoCloseable {
    String address();

    /** With no {@code timeout}, the route has its usual one. */
    <Q, R> R call(Route<Q, R> route, @Nullable String name, Q body, @Nullable Duration timeout);

    /** Streams a route's file. */
    void fetch(Route<Empty, Attachment> route, String name, OutputStream into);

    /** Ends the calls that other threads are waiting in. */
    @Override
    void close();

    default <Q, R> R call(Route<Q, R> route, @Nullable String name, Q body) {
        return call(route, name, body, null);
    }

    default <Q, R> R call(Route<Q, R> route, Q body) {
        return call(route, null, body);
    }

    default <R> R call(Route<Empty, R> route) {
        return call(route, new Empty());
    }

    /** Calls a route whose path holds a name, and that takes no body. */
    default <R> R callFor(Route<Empty, R> route, String name) {
        return call(route, name, new Empty());
    }

    static Appliance through(ApplianceClient client) {
        return new Appliance() {
            @Override
            public String address() {
                return client.address().toString();
            }

            @Override
            public <Q, R> R call(Route<Q, R> route, @Nullable String name, Q body, @Nullable Duration timeout) {
                return timeout == null ? client.call(route, name, body) : client.call(route, name, body, timeout);
            }

            @Override
            public void fetch(Route<Empty, Attachment> route, String name, OutputStream into) {
                client.fetch(route, name, into);
            }

            @Override
            public void close() {
                client.close();
            }
        };
    }
}
