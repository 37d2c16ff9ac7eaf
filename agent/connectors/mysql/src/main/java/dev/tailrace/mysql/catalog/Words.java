package dev.tailrace.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.faults.PipelineFault;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The form of the texts that the engine keeps for this source: a version and some words, each encoded as in a URL, with spaces between. */
public final class Words {
    private Words() {}

    public static String write(String version, List<String> words) {
        return Stream.concat(Stream.of(version), words.stream())
                .map(word -> URLEncoder.encode(word, UTF_8))
                .collect(joining(" "));
    }

    /**
     * Gives the words after the version to a reader, which may index and parse them without care.
     *
     * @throws FaultException when the text is damaged, or of another version
     */
    public static <T> T read(String text, String version, String what, Function<List<String>, T> reader) {
        try {
            List<String> words = Stream.of(text.split(" ", -1))
                    .map(word -> URLDecoder.decode(word, UTF_8))
                    .toList();
            if (words.get(0).equals(version)) {
                return reader.apply(words.subList(1, words.size()));
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            // It is refused as one of another version is.
        }
        throw PipelineFault.LOG_RECORD_UNKNOWN.exception(
                "This release cannot read " + what + ": it is damaged, or a later release wrote it.",
                "Upgrade the agent, or resync the table.");
    }
}
