package dev.tailrace.appliance.alerts;

import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.appliance.certificates.Certificates;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Takes notices to one channel's receiver. Making one checks the channel's settings, and dials nothing. */
sealed interface Courier permits WebhookCourier, MailCourier {
    int TIMEOUT_MILLIS = 10_000;

    /** Holds no secret. */
    String destination();

    /** Returns once the receiver has it. */
    void deliver(AlertNotice notice);

    static Courier of(ChannelSpec spec) {
        if (spec.webhook() != null && spec.mail() == null) {
            return new WebhookCourier(spec.webhook(), spec.ca());
        }
        if (spec.mail() != null && spec.webhook() == null) {
            return new MailCourier(spec.mail(), spec.ca());
        }
        throw OperationsFault.CHANNEL_INVALID.exception("A channel has either a webhook or a mail server.");
    }

    /** Sockets that trust these certificates alone, or else Java's own. */
    static SSLSocketFactory trusting(@Nullable String ca) {
        if (ca == null) {
            return (SSLSocketFactory) SSLSocketFactory.getDefault();
        }
        try {
            KeyStore anchors = KeyStore.getInstance("PKCS12");
            anchors.load(null, null);
            for (X509Certificate certificate : Certificates.parseAll(ca)) {
                anchors.setCertificateEntry(String.valueOf(anchors.size()), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(anchors);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            return tls.getSocketFactory();
        } catch (IOException | GeneralSecurityException e) {
            throw OperationsFault.CHANNEL_INVALID.exception("The channel's ca is not a certificate in PEM.");
        }
    }

    /** Why the way to a receiver failed. A library's own words may quote the URL, so none is repeated. */
    static Optional<String> onTheWay(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException) {
                return Optional.of("its name does not resolve");
            } else if (cause instanceof SocketTimeoutException) {
                return Optional.of("it did not answer within " + TIMEOUT_MILLIS / 1000 + " seconds");
            } else if (cause instanceof ConnectException) {
                return Optional.of("the connection was refused");
            } else if (cause instanceof SSLException) {
                return Optional.of(
                        "TLS failed, as when its certificate is for another name or from a CA that the channel does not trust");
            }
        }
        return Optional.empty();
    }
}
