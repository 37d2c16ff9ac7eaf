package dev.tailrace.client.files;

import dev.tailrace.api.Durations;
import dev.tailrace.api.compares.CompareSettings;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a pipeline's {@code compare}. */
final class CompareReader {
    /** A tool that rewrites YAML turns the bare word off into false. */
    private static final Pattern OFF = Pattern.compile("(?i)off|never|false|no");

    private static final Pattern TIME_OF_DAY = Pattern.compile("(?i)([01]?\\d|2[0-3]):([0-5]\\d)(?::00)? ?(?:Z|UTC)?");

    private CompareReader() {}

    static CompareSettings read(Value value) {
        Section section = new Section(
                        "a pipeline's \"compare\"", value, "\"compare: {every: 24h}\" or \"compare: {every: off}\"")
                .allowing(List.of("every", "at", "rows-per-second", "repair-up-to"));
        return new CompareSettings(
                section.optional("every").map(CompareReader::everySeconds).orElse(null),
                section.optional("at").map(CompareReader::timeOfDay).orElse(null),
                section.optional("rows-per-second")
                        .map(rate ->
                                (long) Section.number("rows-per-second", rate, CompareSettings.MAX_ROWS_PER_SECOND))
                        .orElse(null),
                section.optional("repair-up-to")
                        .filter(keys ->
                                !Section.text("repair-up-to", keys).strip().equals("0"))
                        .map(keys -> Section.number("repair-up-to", keys, CompareSettings.MAX_KEYS))
                        .orElse(null));
    }

    /** A bare number is refused, since 24 reads as hours and would be seconds. */
    private static long everySeconds(Value value) {
        String text = Section.text("every", value).strip();
        if (OFF.matcher(text).matches()) {
            return 0;
        }
        return Durations.parse(text)
                .filter(every -> !text.matches("[\\d.]+") && every.toMillisPart() == 0)
                .map(Duration::toSeconds)
                .filter(seconds ->
                        seconds >= CompareSettings.MIN_EVERY_SECONDS && seconds <= CompareSettings.MAX_EVERY_SECONDS)
                .orElseThrow(() -> new Mistake(
                        value.line(),
                        "\"every\" is neither off nor a time from 10s to 366d",
                        "Write it with its unit, as 30m, 24h or 7d."));
    }

    private static String timeOfDay(Value value) {
        Matcher time = TIME_OF_DAY.matcher(Section.text("at", value).strip());
        if (!time.matches()) {
            throw new Mistake(
                    value.line(),
                    "\"at\" is not a time of day",
                    "Write it in UTC and in quotes, from \"00:00\" to \"23:59\".");
        }
        return (time.group(1).length() == 1 ? "0" : "") + time.group(1) + ":" + time.group(2);
    }
}
