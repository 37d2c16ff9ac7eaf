package dev.tailrace.appliance.names;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.faults.ApplianceFault;
import org.jspecify.annotations.Nullable;

/** Where a user says that agents should dial a broker, or another agent. */
public final class DialAddress {
    private DialAddress() {}

    /** As it is stored, with its port. It is absent when none was given. */
    public static @Nullable String of(@Nullable String given, int defaultPort) {
        return given == null || given.isBlank()
                ? null
                : BrokerAddress.parse(given, defaultPort)
                        .filter(parsed -> parsed.port() > 0 && !parsed.isWildcard())
                        .orElseThrow(() -> ApplianceFault.REQUEST_MALFORMED.exception(
                                Names.quote(given) + " is not an address that an agent can dial.",
                                "Write HOST, HOST:PORT or [IPv6]:PORT."))
                        .toString();
    }
}
