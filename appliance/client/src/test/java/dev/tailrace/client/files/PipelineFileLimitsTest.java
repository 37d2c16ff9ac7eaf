package dev.tailrace.client.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.InputLimits;
import dev.tailrace.api.configuration.Configuration;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileLimitsTest {
    private static final String PIPELINE =
            "- {name: p%d, agent: a, source: {connection: s}, tables: %s, targets: %s}\n";

    @Test
    void size() {
        String file = "pipelines:\n" + PIPELINE.formatted(0, "a.b", "{connection: t}");
        String full = file + " \n".repeat(InputLimits.FILE_BYTES / 2).substring(file.length());

        assertThat(read(full).pipelines()).hasSize(1);
        assertThatThrownBy(() -> read(full + " ")).hasMessageContaining("larger than 8 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{pipelines: %s}", "{\"pipelines\": %s}"})
    void nesting(String file) {
        IntFunction<String> nested = depth -> file.formatted("[".repeat(depth - 1) + "1" + "]".repeat(depth - 1));

        assertThatThrownBy(() -> read(nested.apply(InputLimits.NESTING))).hasMessageContaining("a pipeline must be");
        assertThatThrownBy(() -> read(nested.apply(InputLimits.NESTING + 1)))
                .hasMessageContaining("line 1: this is nested too deeply, past 32 levels");
    }

    @Test
    void oneWord() {
        IntFunction<String> file =
                length -> "pipelines:\n" + PIPELINE.formatted(0, "[" + "x".repeat(length) + "]", "{connection: t}");

        assertThat(read(file.apply(InputLimits.YAML_WORD)).pipelines()).hasSize(1);
        assertThatThrownBy(() -> read(file.apply(InputLimits.YAML_WORD + 1)))
                .hasMessageContaining("line 2: a word or a comment is longer than 65536");
    }

    @Test
    void pipelines() {
        holds(
                InputLimits.PIPELINES,
                "pipelines",
                count -> "pipelines:\n" + many(count, "", i -> PIPELINE.formatted(i, "a.b", "{connection: t}")));
    }

    @Test
    void connections() {
        holds(
                InputLimits.CONNECTIONS,
                "connections",
                count -> "connections:\n"
                        + many(count, "", i -> "- {name: c" + i + ", engine: postgres, host: h, user: u}\n"));
    }

    @Test
    void tablePatterns() {
        holds(
                InputLimits.TABLE_PATTERNS,
                "tables",
                count -> "pipelines:\n"
                        + PIPELINE.formatted(0, "[" + many(count, ", ", i -> "public.t" + i) + "]", "{connection: t}"));
    }

    @Test
    void targets() {
        holds(
                InputLimits.TARGETS,
                "targets",
                count -> "pipelines:\n"
                        + PIPELINE.formatted(0, "a.b", "[" + many(count, ", ", i -> "{connection: t" + i + "}") + "]"));
    }

    @Test
    void aliasesCannotMakeAFileLargerThanItCouldBeWrittenOut() {
        String first = PIPELINE.formatted(
                0, "&all [" + many(1_000, ", ", i -> "a." + "b".repeat(997)) + "]", "{connection: t}");
        IntFunction<String> file = count ->
                "pipelines:\n" + first + many(count - 1, "", i -> PIPELINE.formatted(i + 1, "*all", "{connection: t}"));

        assertThat(read(file.apply(8)).pipelines()).hasSize(8);
        assertThatThrownBy(() -> read(file.apply(9))).hasMessageContaining("aliases written out");
    }

    @Test
    void aliasesOfAliasesCannotGetAroundTheLimitOfSize() {
        String file = "a0: &a0 {k: v}\n" + many(80, "", i -> "a%d: &a%<d {<<: [*a%d, *a%<d]}\n".formatted(i + 1, i));

        assertThatThrownBy(() -> read(file)).hasMessageContaining("aliases written out");
    }

    private static void holds(int limit, String noun, IntFunction<String> file) {
        read(file.apply(limit));
        assertThatThrownBy(() -> read(file.apply(limit + 1)))
                .hasMessageContainingAll("more than " + limit + " " + noun, "PIPELINE_FILE_INVALID");
    }

    private static String many(int count, String between, IntFunction<String> each) {
        return IntStream.range(0, count).mapToObj(each).collect(joining(between));
    }

    private static Configuration read(String text) {
        return PipelineFile.read(
                new ByteArrayInputStream(text.getBytes(UTF_8)), "f", Path.of(""), PipelineFileTest.ENGINES);
    }
}
