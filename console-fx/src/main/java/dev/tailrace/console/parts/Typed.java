package dev.tailrace.console.parts;

import dev.tailrace.api.Durations;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.figures.Figures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads what was typed into a field. An empty field is null, and anything unfit a {@link FaultException} that names the field. */
public final class Typed {
    private Typed() {}

    public static @Nullable Integer number(String field, String typed, int highest) {
        Long number = number(field, typed, (long) highest);
        return number == null ? null : number.intValue();
    }

    public static @Nullable Long number(String field, String typed, long highest) {
        String text = typed.strip();
        if (text.isEmpty()) {
            return null;
        }
        // Commas only as the console itself writes them: in some places 1,5 is a fraction.
        String digits = text.matches("[0-9]{1,3}(,[0-9]{3})+") ? text.replace(",", "") : text;
        if (!digits.matches("[1-9][0-9]{0,17}") || Long.parseLong(digits) > highest) {
            throw refusal(field, text, "Give a whole number from 1 to " + Figures.count(highest));
        }
        return Long.valueOf(digits);
    }

    /** A length of time, in whole seconds. */
    public static @Nullable Long seconds(String field, String typed, long lowest, long highest) {
        String text = typed.strip();
        if (text.isEmpty()) {
            return null;
        }
        return Durations.parse(text)
                .filter(time -> time.toMillisPart() == 0 && time.toSeconds() >= lowest && time.toSeconds() <= highest)
                .orElseThrow(() -> refusal(
                        field,
                        text,
                        "Give a time from " + spelling(lowest) + " to " + spelling(highest) + ", such as 30m"))
                .toSeconds();
    }

    /** As {@link #seconds} reads it. */
    public static String spelling(long seconds) {
        long day = Duration.ofDays(1).toSeconds();
        return seconds > day && seconds % day == 0 ? seconds / day + "d" : Durations.ofSeconds(seconds);
    }

    /** {@code remedy} is a sentence without its end. */
    public static FaultException refusal(String field, String text, String remedy) {
        return ClientFault.FORM_INCOMPLETE.exception(
                field + " cannot be " + text + ".", remedy + ", or leave it empty.");
    }
}
