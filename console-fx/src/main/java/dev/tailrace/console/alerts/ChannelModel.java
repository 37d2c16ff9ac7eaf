package dev.tailrace.console.alerts;

import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelView;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.console.parts.Typed;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** A channel as it is typed. */
final class ChannelModel {
    final StringProperty name = new SimpleStringProperty("");
    final ObjectProperty<ChannelView.Kind> kind = new SimpleObjectProperty<>(ChannelView.Kind.WEBHOOK);
    final ObjectProperty<Alert.Severity> severity = new SimpleObjectProperty<>(Alert.Severity.WARNING);
    final StringProperty ca = new SimpleStringProperty("");
    final StringProperty url = new SimpleStringProperty("");
    final StringProperty signingKey = new SimpleStringProperty("");
    final StringProperty host = new SimpleStringProperty("");
    final StringProperty port = new SimpleStringProperty("");
    final ObjectProperty<ChannelSpec.Encryption> encryption =
            new SimpleObjectProperty<>(ChannelSpec.Encryption.STARTTLS);
    final StringProperty user = new SimpleStringProperty("");
    final StringProperty password = new SimpleStringProperty("");
    final StringProperty from = new SimpleStringProperty("");
    final StringProperty to = new SimpleStringProperty("");

    /** By its name. Only the fields of the chosen kind count. */
    Map.Entry<String, ChannelSpec> spec() {
        if (name.get().isBlank()) {
            throw ClientFault.FORM_INCOMPLETE.exception("The name is missing.", "Give the channel one.");
        }
        boolean byMail = kind.get() == ChannelView.Kind.MAIL;
        return Map.entry(
                name.get().strip(),
                new ChannelSpec(
                        byMail ? null : new ChannelSpec.Webhook(new Secret(url.get()), secret(signingKey)),
                        byMail ? mail() : null,
                        severity.get(),
                        ca.get().isBlank() ? null : ca.get()));
    }

    private ChannelSpec.Mail mail() {
        return new ChannelSpec.Mail(
                host.get().strip(),
                Typed.number("Port", port.get(), 65_535),
                encryption.get(),
                user.get().isBlank() ? null : user.get().strip(),
                secret(password),
                from.get().strip(),
                Stream.of(to.get().split("[,;\\s]+"))
                        .filter(address -> !address.isEmpty())
                        .toList());
    }

    private static @Nullable Secret secret(StringProperty typed) {
        return typed.get().isEmpty() ? null : new Secret(typed.get());
    }
}
