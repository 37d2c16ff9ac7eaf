package dev.tailrace.console.signin;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ClientFault;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** A password that is typed twice. */
public final class NewPasswordModel {
    final StringProperty first = new SimpleStringProperty("");
    final StringProperty again = new SimpleStringProperty("");

    /** Throws unless both are the same. */
    public Secret chosen() {
        if (!first.get().equals(again.get())) {
            throw ClientFault.FORM_INCOMPLETE.exception("The two new passwords differ.", "Type them again.");
        }
        return new Secret(first.get());
    }

    void clear() {
        first.set("");
        again.set("");
    }
}
