package dev.tailrace.api.alerts;

import dev.tailrace.api.engines.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where alerts are sent. It has either a webhook or mail, and is stored encrypted.
 *
 * @param severity the least that is sent; by default, warning
 * @param ca certificates in PEM to trust instead of Java's own
 */
public record ChannelSpec(
        @Nullable Webhook webhook,
        @Nullable Mail mail,
        Alert.@Nullable Severity severity,
        @Nullable String ca) {
    /**
     * An HTTP endpoint.
     *
     * @param url a secret, since many services put one in it
     * @param signingKey with it, each request carries an HMAC-SHA256 of its body
     */
    public record Webhook(Secret url, @Nullable Secret signingKey) {}

    /**
     * An SMTP server.
     *
     * @param port by default the usual one for the encryption
     */
    public record Mail(
            String host,
            @Nullable Integer port,
            Encryption encryption,
            @Nullable String user,
            @Nullable Secret password,
            String from,
            List<String> to) {}

    public enum Encryption {
        STARTTLS,
        TLS,
        NONE
    }
}
