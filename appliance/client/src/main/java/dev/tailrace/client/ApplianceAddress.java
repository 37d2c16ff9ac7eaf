package dev.tailrace.client;

import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/**
 * Where an appliance listens.
 *
 * @param host lower case; an IPv6 address has its brackets
 */
public record ApplianceAddress(String host, int port) {
    private static final int HTTPS_PORT = 443;

    /** Reads {@code https://host:port}. The scheme, the port and a closing slash may be left out. */
    public static ApplianceAddress parse(String text) {
        String trimmed = text.strip();
        URI uri;
        try {
            uri = new URI(trimmed.contains("://") ? trimmed : "https://" + trimmed);
        } catch (URISyntaxException e) {
            throw invalid("is not a URL");
        }
        if (!"https".equalsIgnoreCase(uri.getScheme())) {
            throw invalid("must begin with https://, since the appliance speaks nothing else");
        }
        if (uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > 65_535) {
            throw invalid("has no valid host name and port");
        }
        if (uri.getRawUserInfo() != null) {
            throw invalid("must not hold a user or a password");
        }
        if (uri.getRawPath().length() > 1 || uri.getRawQuery() != null || uri.getRawFragment() != null) {
            throw invalid("must end after the port");
        }
        return new ApplianceAddress(
                uri.getHost().toLowerCase(Locale.ROOT), uri.getPort() < 0 ? HTTPS_PORT : uri.getPort());
    }

    // The text is never quoted, because it may hold a password.
    private static FaultException invalid(String why) {
        return ClientFault.APPLIANCE_ADDRESS_INVALID.exception("The appliance's address " + why + ".");
    }

    /** Judged by the text alone, with no look-up. */
    boolean isLoopback() {
        return host.equals("localhost")
                || host.endsWith(".localhost")
                || host.equals("[::1]")
                || host.equals("[0:0:0:0:0:0:0:1]")
                || host.matches("127(\\.\\d{1,3}){3}");
    }

    @Override
    public String toString() {
        return "https://" + host + ":" + port;
    }

    /** Where the holder of a join code should dial. */
    public ApplianceAddress forMembers(JoinCode code) {
        return code.port() == null ? this : new ApplianceAddress(host, code.port());
    }
}
