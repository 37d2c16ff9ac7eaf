package dev.tailrace.spi.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.mutation.Mutations;
import org.junit.jupiter.api.Test;

class PositionMutationTest {
    @Test
    void textIsReadAsItWasWrittenOrRefused() {
        Position plain = Position.of(0x16B3748);

        Mutations.ofText(
                        plain.toString(),
                        plain.withWitness(new byte[] {1, -2, 3}).toString())
                .feed(text -> {
                    Position position = Position.parse(text);
                    assertThat(position.toString()).isEqualToIgnoringCase(text);
                    position.number();
                });
    }
}
