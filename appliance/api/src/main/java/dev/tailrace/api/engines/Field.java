package dev.tailrace.api.engines;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a connection.
 *
 * @param key its name in a pipeline file
 * @param choices the values of a {@link Kind#CHOICE}
 * @param locates whether another value means another database
 */
public record Field(
        String key,
        String label,
        Kind kind,
        boolean required,
        @Nullable String defaultValue,
        List<String> choices,
        boolean locates,
        String help) {
    public enum Kind {
        TEXT,
        HOST,
        PORT,
        CHOICE,
        /** PEM text. A pipeline file may name a file that holds it. */
        CERTIFICATE
    }

    /** Whether it says to whom a password is shown, so that a stored one must be given again when it changes. */
    public boolean bindsPassword() {
        return kind == Kind.HOST || kind == Kind.PORT || key.equals("user");
    }
}
