package dev.tailrace.appliance.certificates;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.appliance.names.Names;
import java.net.IDN;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.util.IPAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Host names and addresses, spelled as a certificate holds them. */
public final class HostNames {
    static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");

    private static final Logger LOG = LoggerFactory.getLogger(HostNames.class);
    private static final Pattern DNS_NAME =
            Pattern.compile("(\\*\\.)?([a-z0-9_]([a-z0-9_-]*[a-z0-9_])?\\.)*[a-z0-9_]([a-z0-9_-]*[a-z0-9_])?");
    private static final int MAX_LENGTH = 253;

    private HostNames() {}

    /** Checks a name that the user gave. */
    public static String given(String host) {
        return normalise(host)
                .orElseThrow(() -> ApplianceFault.APPLIANCE_SETTING_INVALID.exception(
                        Names.quote(host) + " is neither a host name nor an IP address.",
                        "Give the name alone, without a scheme or a port."));
    }

    /** This machine's names, looked up once, and its addresses as they are at each call. */
    public static Supplier<Set<String>> ofThisMachine() {
        List<String> names = ownNames();
        return () -> Stream.concat(names.stream(), ownAddresses().stream())
                .flatMap(host -> normalise(host).stream())
                .collect(Collectors.toSet());
    }

    static Optional<String> normalise(String host) {
        String bare = host.strip().replaceAll("^\\[(.*)]$", "$1").replaceAll("\\.$", "");
        if (IPAddress.isValid(bare)) {
            return Optional.of(bare.toLowerCase(Locale.ROOT));
        }
        try {
            return Optional.of(IDN.toASCII(bare).toLowerCase(Locale.ROOT))
                    .filter(name -> name.length() <= MAX_LENGTH
                            && DNS_NAME.matcher(name).matches());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static List<String> ownNames() {
        try {
            InetAddress self = InetAddress.getLocalHost();
            String name = self.getHostName();
            return List.of(name, name.replaceAll("\\..*", ""), self.getCanonicalHostName());
        } catch (UnknownHostException e) {
            LOG.warn(
                    "This machine's own name does not resolve, so the certificate leaves it out. Give it with --name.");
            return List.of();
        }
    }

    private static List<String> ownAddresses() {
        try {
            return NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                    .map(address -> address.getHostAddress().replaceAll("%.*", ""))
                    .toList();
        } catch (SocketException noInterfaces) {
            return List.of();
        }
    }
}
