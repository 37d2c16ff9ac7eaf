package dev.tailrace.appliance.alerts;

import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.faults.Fault;
import java.time.Duration;

/** A reason for an alert that holds now. */
record Condition(Key key, Alert.Severity severity, Fault fault, Duration patience) {
    /** At most one alert is open for each. */
    record Key(Alert.Kind kind, String subject) {
        static Key of(Alert alert) {
            return new Key(alert.kind(), alert.subject());
        }
    }
}
