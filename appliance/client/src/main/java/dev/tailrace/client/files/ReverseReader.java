package dev.tailrace.client.files;

import static dev.tailrace.client.files.PipelineFileWriter.LATEST_COMMIT;

import dev.tailrace.api.pipelines.PipelineSpec;
import dev.tailrace.api.reverse.Reverse;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a pipeline's {@code reverse}. */
final class ReverseReader {
    private static final String POLICIES = "\"conflicts: " + LATEST_COMMIT + "\" or \"prefer: CONNECTION\"";

    private ReverseReader() {}

    /** The pipeline is the one that the value stands in. */
    static Reverse read(Value value, PipelineSpec pipeline) {
        Section section = new Section("a pipeline's \"reverse\"", value, "\"reverse: {of: PIPELINE}\"")
                .allowing(List.of("of", "conflicts", "prefer"));
        String of = section.text("of");
        if (of.equals(pipeline.name())) {
            throw new Mistake(
                    section.required("of").line(),
                    "a pipeline cannot be the reverse of itself",
                    "Name the pipeline that runs the other way.");
        }
        Optional<Value> conflicts = section.optional("conflicts");
        Optional<Value> prefer = section.optional("prefer");
        if (conflicts.isPresent() && prefer.isPresent()) {
            throw new Mistake(
                    Math.max(conflicts.get().line(), prefer.get().line()),
                    "\"conflicts\" and \"prefer\" are both given, and each is a policy of its own",
                    "Keep either " + POLICIES + ".");
        }
        if (prefer.isPresent()) {
            return new Reverse(of, Reverse.Conflicts.PREFERRED_SIDE, side(prefer.get(), pipeline));
        }
        return new Reverse(of, conflicts.map(ReverseReader::policy).orElse(null), null);
    }

    private static Reverse.Conflicts policy(Value value) {
        if (!Section.text("conflicts", value).strip().equalsIgnoreCase(LATEST_COMMIT)) {
            throw new Mistake(value.line(), "\"conflicts\" is not " + LATEST_COMMIT, "Write " + POLICIES + ".");
        }
        return Reverse.Conflicts.LATEST_COMMIT;
    }

    private static String side(Value value, PipelineSpec pipeline) {
        String side = Section.text("prefer", value);
        List<String> ends = Stream.concat(Stream.of(pipeline.source().connection()), pipeline.targetNames().stream())
                .toList();
        if (!ends.contains(side)) {
            throw new Mistake(
                    value.line(),
                    "\"prefer\" names neither end of the pipeline",
                    "Name the connection whose writes win: " + String.join(" or ", ends) + ".");
        }
        return side;
    }
}
