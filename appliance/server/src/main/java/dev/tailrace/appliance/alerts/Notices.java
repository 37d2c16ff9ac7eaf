package dev.tailrace.appliance.alerts;

import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.AlertNotice;
import java.util.Locale;

/** The words in which alerts are sent. */
final class Notices {
    private static final int FORMAT = 1;

    static final AlertNotice TEST = new AlertNotice(FORMAT, "Test: this channel gets Tailrace's alerts.", null);

    private Notices() {}

    /** Its line goes into a mail's header and a chat's markup, so it has no text that a database or a member chose. */
    static AlertNotice of(Alert alert) {
        String state = word(alert.state() == Alert.State.RAISED ? alert.severity() : alert.state());
        String line = state.substring(0, 1).toUpperCase(Locale.ROOT) + state.substring(1) + ": " + word(alert.kind())
                + " of " + alert.subject() + " [" + alert.fault().code().replaceAll("[^A-Z0-9_]", "") + "]";
        return new AlertNotice(FORMAT, line, alert);
    }

    static String letter(AlertNotice notice) {
        Alert alert = notice.alert();
        if (alert == null) {
            return notice.text() + "\n";
        }
        StringBuilder text =
                new StringBuilder(alert.fault().message() + "\n" + alert.fault().remedy() + "\n\n");
        text.append("Alert " + alert.id() + " was raised at " + alert.raisedAt() + ".\n");
        if (alert.acknowledgedAt() != null) {
            text.append(alert.acknowledgedBy() + " acknowledged it at " + alert.acknowledgedAt() + ".\n");
        }
        if (alert.resolvedAt() != null) {
            text.append(
                    (alert.resolvedBy() == null ? "Its cause had gone by " : alert.resolvedBy() + " resolved it at ")
                            + alert.resolvedAt() + ".\n");
        }
        return text.toString();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
