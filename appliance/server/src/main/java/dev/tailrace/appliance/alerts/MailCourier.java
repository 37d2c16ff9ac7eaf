package dev.tailrace.appliance.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelSpec.Encryption;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.appliance.names.Names;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends each notice as one mail in plain text. */
final class MailCourier implements Courier {
    private static final int RECIPIENTS = 50;

    private final ChannelSpec.Mail mail;
    private final @Nullable String ca;
    private final int port;
    private final InternetAddress from;
    private final List<InternetAddress> to;

    MailCourier(ChannelSpec.Mail mail, @Nullable String ca) {
        this.mail = mail;
        this.ca = ca;
        port = Objects.requireNonNullElse(
                mail.port(),
                switch (mail.encryption()) {
                    case STARTTLS -> 587;
                    case TLS -> 465;
                    case NONE -> 25;
                });
        require(mail.host().matches("[\\w.:-]{1,253}"), "The mail server is neither a host's name nor an address.");
        require(port >= 1 && port <= 65_535, "The mail server's port is not one from 1 to 65535.");
        require(
                (mail.user() == null) == (mail.password() == null),
                "A login to the mail server needs both a user and a password.");
        require(
                mail.user() == null || !mail.user().matches("(?s).*\\p{Cc}.*"),
                "The mail server's user holds a control character.");
        require(
                mail.password() == null || mail.encryption() != Encryption.NONE,
                "A password is not sent without encryption.");
        require(
                !mail.to().isEmpty() && mail.to().size() <= RECIPIENTS,
                "A channel has 1 to " + RECIPIENTS + " recipients.");
        from = address(mail.from());
        to = mail.to().stream().map(MailCourier::address).toList();
        if (ca != null) {
            Courier.trusting(ca);
        }
    }

    @Override
    public String destination() {
        return String.join(", ", mail.to()) + " through " + mail.host() + ":" + port;
    }

    @Override
    public void deliver(AlertNotice notice) {
        Session session = Session.getInstance(settings());
        Secret password = mail.password();
        try (Transport transport = session.getTransport("smtp")) {
            var message = new MimeMessage(session);
            message.setFrom(from);
            message.setRecipients(Message.RecipientType.TO, to.toArray(InternetAddress[]::new));
            message.setSubject("[Tailrace] " + notice.text(), UTF_8.name());
            message.setHeader("Auto-Submitted", "auto-generated");
            message.setText(Notices.letter(notice), UTF_8.name());
            message.saveChanges();
            transport.connect(mail.host(), port, mail.user(), password == null ? null : password.reveal());
            transport.sendMessage(message, message.getAllRecipients());
        } catch (AuthenticationFailedException e) {
            throw failed("it refused the login");
        } catch (MessagingException e) {
            throw failed(Courier.onTheWay(e)
                    .orElseGet(
                            () -> Names.printable(String.valueOf(e.getMessage()).strip(), 200)));
        }
    }

    private Properties settings() {
        var settings = new Properties();
        String domain = from.getAddress().substring(from.getAddress().lastIndexOf('@') + 1);
        // Left to itself, the library would look this machine's name up.
        settings.put("mail.from", from.getAddress());
        settings.put("mail.smtp.localhost", domain);
        Stream.of("connectiontimeout", "timeout", "writetimeout")
                .forEach(wait -> settings.put("mail.smtp." + wait, String.valueOf(TIMEOUT_MILLIS)));
        if (mail.encryption() != Encryption.NONE) {
            settings.put("mail.smtp.ssl.socketFactory", Courier.trusting(ca));
            // Else a certificate that the channel refuses would be tried against Java's own CAs.
            settings.put("mail.smtp.socketFactory.fallback", "false");
            settings.put("mail.smtp.ssl.checkserveridentity", "true");
            settings.put("mail.smtp.ssl.enable", String.valueOf(mail.encryption() == Encryption.TLS));
            settings.put("mail.smtp.starttls.required", String.valueOf(mail.encryption() == Encryption.STARTTLS));
        }
        return settings;
    }

    private FaultException failed(String why) {
        return OperationsFault.DELIVERY_FAILED.exception(
                "The mail server " + mail.host() + ":" + port + " took nothing: " + why + ".");
    }

    private static InternetAddress address(String text) {
        try {
            if (text.matches("[!-~&&[^@<>,;:\"()\\\\]]{1,64}@[\\w.-]{1,253}")) {
                return new InternetAddress(text, true);
            }
        } catch (AddressException e) {
            // Refused below.
        }
        throw OperationsFault.CHANNEL_INVALID.exception(
                Names.quote(text) + " is not a mail address.",
                "Give one such as dba@example.com, with no name around it.");
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) {
            throw OperationsFault.CHANNEL_INVALID.exception(complaint);
        }
    }
}
