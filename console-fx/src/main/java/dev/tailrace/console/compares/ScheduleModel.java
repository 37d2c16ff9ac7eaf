package dev.tailrace.console.compares;

import dev.tailrace.api.compares.CompareSettings;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.parts.Typed;
import java.util.Objects;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;

/** When and how a pipeline compares, as it is typed. */
public final class ScheduleModel {
    private static final String OFF = "off";

    final StringProperty every = new SimpleStringProperty("");
    final StringProperty at = new SimpleStringProperty("");
    final StringProperty rowsPerSecond = new SimpleStringProperty("");
    final StringProperty repairUpTo = new SimpleStringProperty("");

    public void show(CompareSettings settings) {
        Long seconds = settings.everySeconds();
        every.set(seconds == null ? "" : seconds == 0 ? OFF : Typed.spelling(seconds));
        at.set(Objects.toString(settings.at(), ""));
        rowsPerSecond.set(Objects.toString(settings.rowsPerSecond(), ""));
        repairUpTo.set(Objects.toString(settings.repairUpTo(), ""));
    }

    /** Throws when a setting is not valid. */
    public CompareSettings settings() {
        return new CompareSettings(
                every.get().strip().equalsIgnoreCase(OFF)
                        ? Long.valueOf(0)
                        : Typed.seconds(
                                "Compare every",
                                every.get(),
                                CompareSettings.MIN_EVERY_SECONDS,
                                CompareSettings.MAX_EVERY_SECONDS),
                timeOfDay(),
                Typed.number("Rows a second", rowsPerSecond.get(), (long) CompareSettings.MAX_ROWS_PER_SECOND),
                Typed.number("Keys repaired unasked", repairUpTo.get(), CompareSettings.MAX_KEYS));
    }

    /** As in "it compares daily, counted from 02:30 UTC". */
    public static String describe(CompareSettings settings) {
        String when = settings.interval()
                .map(every -> (settings.everySeconds() == null ? "daily" : "every " + Typed.spelling(every.toSeconds()))
                        + (settings.at() == null
                                ? ""
                                : (settings.everySeconds() == null ? " at " : " from ") + settings.at() + " UTC"))
                .orElse("only on request");
        return when
                + (settings.rowsPerSecond() == null
                        ? ""
                        : ", at up to " + Figures.count(settings.rowsPerSecond(), "row") + " a second")
                + (settings.repairUpTo() == null
                        ? ""
                        : ", and repairs up to " + Figures.count(settings.repairUpTo(), "key"));
    }

    private @Nullable String timeOfDay() {
        String text = at.get().strip();
        if (text.isEmpty()) {
            return null;
        }
        if (!text.matches("([01]?[0-9]|2[0-3]):[0-5][0-9]")) {
            throw Typed.refusal("The time of day", text, "Give one from 00:00 to 23:59");
        }
        return text.indexOf(':') == 1 ? "0" + text : text;
    }
}
