package dev.tailrace.console.alerts;

import dev.tailrace.api.alerts.Alert;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/** The alerts that are open, or those that were resolved. */
final class AlertsModel {
    final ObjectProperty<Boolean> resolved = new SimpleObjectProperty<>(false);
    final RowsModel<Alert> rows = new RowsModel<>(
            Alert::id,
            alert -> String.join(
                    " ",
                    alert.subject(),
                    Texts.words(alert.kind()),
                    state(alert),
                    alert.fault().message(),
                    alert.fault().code()));

    AlertsModel(ObservableValue<List<Alert>> alerts) {
        Runnable update = () -> rows.show(Objects.requireNonNullElse(alerts.getValue(), List.<Alert>of()).stream()
                .filter(alert -> (alert.state() == Alert.State.RESOLVED) == resolved.get())
                .toList());
        alerts.subscribe(any -> update.run());
        resolved.subscribe(any -> update.run());
    }

    static String state(Alert alert) {
        return Texts.words(alert.state() == Alert.State.RAISED ? alert.severity() : alert.state());
    }

    static Tone tone(Alert alert) {
        return switch (alert.state()) {
            case RAISED -> alert.severity() == Alert.Severity.CRITICAL ? Tone.DANGER : Tone.WARNING;
            case ACKNOWLEDGED -> Tone.ACCENT;
            case RESOLVED -> Tone.NEUTRAL;
        };
    }

    static Optional<String> pipeline(Alert alert) {
        return Optional.of(alert.subject())
                .filter(subject -> subject.startsWith("pipeline "))
                .map(subject -> subject.substring("pipeline ".length()));
    }

    /** What has become of it, in sentences. */
    static String course(Alert alert) {
        return "Raised " + Texts.time(alert.raisedAt()) + "."
                + (alert.acknowledgedAt() == null
                        ? ""
                        : " Acknowledged by " + alert.acknowledgedBy() + ", " + Texts.time(alert.acknowledgedAt())
                                + ".")
                + (alert.resolvedAt() == null
                        ? ""
                        : " Resolved by " + Objects.requireNonNullElse(alert.resolvedBy(), "itself") + ", "
                                + Texts.time(alert.resolvedAt()) + ".");
    }
}
