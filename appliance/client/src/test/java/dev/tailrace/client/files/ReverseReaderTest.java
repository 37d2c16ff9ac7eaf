package dev.tailrace.client.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.Json;
import dev.tailrace.api.configuration.Configuration;
import dev.tailrace.api.reverse.Reverse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReverseReaderTest {
    private static final String HEAD = """
            pipelines:
              - name: back
                agent: edge-1
                source: {connection: west}
                tables: ["public.*"]
                targets: [{connection: "007"}]
                reverse:
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            of: out                                       |                |
            of: out; conflicts: null; prefer:             |                |
            of: out; conflicts: Latest-Commit             | LATEST_COMMIT  |
            of: out; prefer: west                         | PREFERRED_SIDE | west
            prefer: 007; of: out; conflicts: ~            | PREFERRED_SIDE | 007
            """)
    void aPolicyIsReadAndWrittenBackTheSame(String lines, Reverse.Conflicts conflicts, String prefer)
            throws IOException {
        Configuration read = read(withReverse(lines));

        assertThat(read.pipelines().get(0).reverse()).isEqualTo(new Reverse("out", conflicts, prefer));
        assertThat(read(PipelineFileWriter.yaml(read))).isEqualTo(read);
        assertThat(read(Json.MAPPER.writeValueAsString(PipelineFileWriter.tree(read))))
                .isEqualTo(read);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            out                                             | 8  | Write it as "reverse: {of: PIPELINE}"
            conflicts: latest-commit                        | 8  | has no "of"
            of: back                                        | 8  | cannot be the reverse of itself
            of: out; conflict: latest-commit                | 9  | the nearest known key is "conflicts"
            of: out; conflicts: west                        | 9  | "prefer: CONNECTION"
            of: out; prefer: west; conflicts: latest-commit | 10 | are both given
            of: out; prefer: West                           | 9  | whose writes win: west or 007.
            """)
    void aMistakeHasItsLineAndRemedy(String lines, int line, String complaint) {
        assertThatThrownBy(() -> read(withReverse(lines)))
                .hasMessageContainingAll("back.yaml, line " + line + ": ", complaint);
    }

    private static String withReverse(String lines) {
        return HEAD + lines.replace("; ", "\n").indent(6);
    }

    private static Configuration read(String text) {
        return PipelineFile.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "back.yaml", Path.of(""), List.of());
    }
}
