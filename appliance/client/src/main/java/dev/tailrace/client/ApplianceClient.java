package dev.tailrace.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tailrace.api.Attachment;
import dev.tailrace.api.Empty;
import dev.tailrace.api.InputLimits;
import dev.tailrace.api.Json;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Calls the {@link Routes} of one appliance. Every failure, the appliance's refusals included, is a {@link
 * FaultException}. A POST is never sent twice. Threads may share a client.
 */
public final class ApplianceClient implements AutoCloseable {
    private static final String NAME = "{name}";

    private final ApplianceAddress address;
    private final Transport transport;
    private final @Nullable Secret token;

    private ApplianceClient(
            ApplianceAddress address,
            X509Certificate ca,
            Proxies proxies,
            @Nullable Secret token,
            KeyManager @Nullable [] keys) {
        this.address = address;
        this.transport = new Transport(address, proxies, new SignedByCa(address, ca), keys);
        this.token = token;
    }

    /** For signing in and enrolling. {@link ApplianceCa} finds the CA where no file holds it. */
    public static ApplianceClient anonymous(ApplianceAddress address, X509Certificate ca, Proxies proxies) {
        return new ApplianceClient(address, ca, proxies, null, null);
    }

    public static ApplianceClient forUser(ApplianceAddress address, X509Certificate ca, Proxies proxies, Secret token) {
        return new ApplianceClient(address, ca, proxies, token, null);
    }

    public static ApplianceClient forMember(
            ApplianceAddress address, X509Certificate ca, Proxies proxies, Credentials credentials) {
        return new ApplianceClient(address, ca, proxies, null, credentials.keys());
    }

    public ApplianceAddress address() {
        return address;
    }

    public <R> R call(Route<Empty, R> route) {
        return call(route, null, new Empty());
    }

    public <Q, R> R call(Route<Q, R> route, Q body) {
        return call(route, null, body);
    }

    /** Calls a route whose path holds a name, and that takes no body. */
    public <R> R callFor(Route<Empty, R> route, String name) {
        return call(route, name, new Empty());
    }

    public <Q, R> R call(Route<Q, R> route, @Nullable String name, Q body) {
        return call(route, name, body, timeout(route));
    }

    /** As above, for a caller with a deadline of its own. */
    public <Q, R> R call(Route<Q, R> route, @Nullable String name, Q body, Duration timeout) {
        Transport.Answer answer = transport.exchange(
                new Transport.Request(route.method().name(), path(route, name), token, encode(route, body), timeout));
        if (answer.status() == 200) {
            return Json.read(answer.body(), route.response()).orElseThrow(() -> strange(route, answer));
        }
        throw refusal(route, answer);
    }

    /** Streams a route's file. A failure of {@code into} is an {@link UncheckedIOException}. */
    public void fetch(Route<Empty, Attachment> route, @Nullable String name, OutputStream into) {
        Transport.Answer answer = transport.exchange(
                new Transport.Request(
                        route.method().name(), path(route, name), token, Optional.empty(), timeout(route)),
                into);
        if (answer.status() != 200) {
            throw refusal(route, answer);
        }
    }

    private FaultException refusal(Route<?, ?> route, Transport.Answer answer) {
        return Json.read(answer.body(), Fault.class).map(FaultException::new).orElseGet(() -> strange(route, answer));
    }

    /** Somewhat longer than the appliance itself waits for an agent, so that its more exact fault comes first. */
    private static Duration timeout(Route<?, ?> route) {
        return switch (route.id()) {
            case "preparePipeline", "apply", "changeTables", "repairRows" -> Duration.ofMinutes(15);
            case "startCompare", "cancelCompare", "listDifferences", "resyncTables", "decideSchemaChange" ->
                Duration.ofSeconds(135);
            case "testConnection",
                    "testLink",
                    "listTables",
                    "planPipeline",
                    "startPipeline",
                    "reloadPipeline",
                    "reversePipeline" -> Duration.ofSeconds(135);
            case "pausePipeline", "stopPipeline", "archivePipeline", "deletePipeline", "testChannel" ->
                Duration.ofSeconds(75);
            case "pollWork", "pollAdmissions", "awaitCatchUp" -> Duration.ofSeconds(35);
            default -> Duration.ofSeconds(30);
        };
    }

    private static String path(Route<?, ?> route, @Nullable String name) {
        if (route.path().contains(NAME) == (name == null)) {
            throw new IllegalArgumentException(route.path() + (name == null ? " needs a name" : " takes no name"));
        }
        if (name == null) {
            return route.path();
        }
        // These would change the path's meaning even when encoded, and the appliance gives nothing such a name.
        if (name.matches("\\.{0,2}") || name.chars().anyMatch(c -> c < ' ' || "/\\%\u007f".indexOf(c) >= 0)) {
            throw ApplianceFault.NOT_FOUND.exception("Nothing is named \"" + name + "\".");
        }
        return route.path().replace(NAME, URLEncoder.encode(name, UTF_8).replace("+", "%20"));
    }

    private static <Q> Optional<byte[]> encode(Route<Q, ?> route, Q body) {
        try {
            return switch (route.method()) {
                case GET, DELETE -> Optional.empty();
                case POST, PUT -> Optional.of(withinLimit(route, Json.MAPPER.writeValueAsBytes(body)));
            };
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("The body of " + route.id() + " cannot be written as JSON", e);
        }
    }

    /** The appliance hangs up on a body that is far too large, and its reason would not be heard. */
    private static byte[] withinLimit(Route<?, ?> route, byte[] body) {
        int limit = InputLimits.bodyBytes(route.access());
        if (body.length > limit) {
            throw InputLimits.bodyTooLarge(limit);
        }
        return body;
    }

    private FaultException strange(Route<?, ?> route, Transport.Answer answer) {
        String what = address + " answered " + route.method() + " " + route.path() + " with status " + answer.status();
        return answer.status() >= 500
                ? ClientFault.APPLIANCE_UNREACHABLE.exception(what + ", so it may be starting or stopping.")
                : ClientFault.NOT_AN_APPLIANCE.exception(what + " and a body that is not Tailrace's.");
    }

    /** Ends the calls that other threads are waiting in, with a fault. */
    @Override
    public void close() {
        transport.close();
    }
}
