package dev.tailrace.engine.pipelines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.engine.stored.Stored;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.spi.changes.Position;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarksMutationTest {
    /** The pipeline's folder takes marks with this exception for lost, and goes by the ledgers. */
    @Test
    void marksHaveAFloorOrAreRefused() {
        Position position = Position.of(255).withWitness(new byte[] {1, 2});
        String text = Stored.write(new Marks.Saved(
                3, 4, List.of(new Marks.Mark("target", 3, position, position, 0, false)), position, position, 0));

        Mutations.ofText(text)
                .declaring(IllegalArgumentException.class)
                .feed(damaged -> assertThat(
                                Stored.read(damaged, Marks.Saved.class).floor())
                        .isNotNull());
        assertThatThrownBy(() -> Stored.read(text.replaceAll("\\[.*]", "[]"), Marks.Saved.class))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
