package dev.tailrace.api.brokers;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a broker listens, or is dialled.
 *
 * @param host a name or an IP address, without brackets
 * @param port 0 for any free one, which only a listener can ask for
 */
public record BrokerAddress(String host, int port) {
    public static final int DEFAULT_PORT = 7003;

    private static final Pattern FORM =
            Pattern.compile("(?:\\[([0-9A-Fa-f:.]{2,45})]|(\\w[\\w.-]{0,252}))(?::([0-9]{1,5}))?");

    /** Reads {@code host}, {@code host:port} or {@code [IPv6]:port}. */
    public static Optional<BrokerAddress> parse(String text) {
        return parse(text, DEFAULT_PORT);
    }

    /** The same for something else that is dialled, such as a relay. */
    public static Optional<BrokerAddress> parse(String text, int defaultPort) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
        return port > 65_535 ? Optional.empty() : Optional.of(new BrokerAddress(host, port));
    }

    /** Whether it stands for every address of a machine. */
    public boolean isWildcard() {
        return host.matches("[0:.]+");
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
