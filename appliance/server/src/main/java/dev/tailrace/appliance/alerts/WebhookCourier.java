package dev.tailrace.appliance.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.appliance.store.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Posts each notice as JSON. It follows no redirect, which could lead anywhere. */
final class WebhookCourier implements Courier {
    private final URI url;
    private final @Nullable Secret signingKey;
    private final @Nullable SSLSocketFactory sockets;

    WebhookCourier(ChannelSpec.Webhook webhook, @Nullable String ca) {
        try {
            url = new URI(webhook.url().reveal().strip());
        } catch (URISyntaxException e) {
            throw invalid();
        }
        if (!List.of("http", "https").contains(String.valueOf(url.getScheme()))
                || url.getHost() == null
                || url.getPort() > 65_535) {
            throw invalid();
        }
        signingKey = webhook.signingKey();
        if (signingKey != null && signingKey.reveal().isEmpty()) {
            throw OperationsFault.CHANNEL_INVALID.exception("The signing key is empty.");
        }
        sockets = ca == null ? null : Courier.trusting(ca);
    }

    @Override
    public String destination() {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    @Override
    public void deliver(AlertNotice notice) {
        int status;
        try {
            status = post(Sql.json(notice).getBytes(UTF_8));
        } catch (IOException e) {
            throw failed(Courier.onTheWay(e).orElse("the exchange broke off"));
        }
        if (status / 100 != 2) {
            throw failed("it answered with status " + status);
        }
    }

    private int post(byte[] body) throws IOException {
        var connection =
                (HttpURLConnection) URI.create(url.toASCIIString()).toURL().openConnection();
        try {
            if (sockets != null && connection instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(sockets);
            }
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setRequestProperty("User-Agent", "Tailrace");
            if (url.getUserInfo() != null) {
                connection.setRequestProperty(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString(url.getUserInfo().getBytes(UTF_8)));
            }
            if (signingKey != null) {
                connection.setRequestProperty("Tailrace-Signature", "sha256=" + sign(signingKey, body));
            }
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body);
            }
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }

    private static String sign(Secret key, byte[] body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.reveal().getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has HMAC-SHA256", e);
        }
    }

    private FaultException failed(String why) {
        return OperationsFault.DELIVERY_FAILED.exception(
                "The webhook at " + destination() + " took nothing: " + why + ".");
    }

    private static FaultException invalid() {
        return OperationsFault.CHANNEL_INVALID.exception(
                "The webhook's URL cannot be used.", "Write it as https://HOST/PATH.");
    }
}
