package dev.tailrace.postgres.hold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** A baseline that cannot be read is absent, and the hold then says that it has lost its record. */
class BaselineMutationTest {
    private static final String TEXT = new Baseline(
                    "db",
                    7,
                    Map.of(
                            16_400L,
                            new Baseline.Entry(
                                    "f",
                                    new TableState(
                                            1,
                                            Map.of(
                                                    16_400L,
                                                    new TableState.Part("public.t", 0, 0, 16_410, 0, 700, 1, false)),
                                            Map.of(
                                                    1,
                                                    new TableState.Attribute(
                                                            "id", "23:-1", 700, 1, false, 0, 5, Set.of("21:-1")))))),
                    Set.of("16401 public.u"))
            .text();

    @Test
    void asItIsStored() {
        Mutations.ofText(TEXT).feed(BaselineMutationTest::read);
    }

    @Test
    void insideItsChecksum() throws IOException {
        byte[] json = new GZIPInputStream(
                        new ByteArrayInputStream(Base64.getDecoder().decode(TEXT.substring(2))))
                .readAllBytes();

        Mutations.of(json).times(1_000).feed(damaged -> {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(packed)) {
                out.write(damaged);
            }
            read("1:" + Base64.getEncoder().encodeToString(packed.toByteArray()));
        });
    }

    private static void read(String text) {
        Baseline.parse(text)
                .ifPresent(baseline -> baseline.tables()
                        .values()
                        .forEach(table -> assertThat(table.state()).hasNoNullFieldsOrProperties()));
    }
}
