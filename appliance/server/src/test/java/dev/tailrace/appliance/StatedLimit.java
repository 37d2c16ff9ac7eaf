package dev.tailrace.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One row of docs/limits.md. */
public record StatedLimit(String what, int most, List<String> codes) {
    public static StatedLimit of(String what) {
        Matcher row = Pattern.compile("\\| " + Pattern.quote(what) + " \\| ([\\d,]+) ?(\\w*)[^|]*\\|(.*)")
                .matcher(page());
        assertThat(row.find()).as("a row for " + what).isTrue();
        int unit = Map.of("KiB", 1 << 10, "MiB", 1 << 20).getOrDefault(row.group(2), 1);
        return new StatedLimit(
                what,
                Integer.parseInt(row.group(1).replace(",", "")) * unit,
                Pattern.compile("[A-Z_]+")
                        .matcher(row.group(3))
                        .results()
                        .map(MatchResult::group)
                        .toList());
    }

    private static String page() {
        try {
            return Files.readString(Path.of("../../docs/limits.md"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
