package dev.tailrace.spi.cutover;

import dev.tailrace.api.cutover.Gap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a target lacks.
 *
 * @param statements what creates it, with no closing semicolons; none when only a person can. One that several lacks share may run twice
 */
public record Lack(Gap gap, List<String> statements) {
    public static Lack creatable(Fixture fixture, List<String> statements) {
        return new Lack(fixture.gap(null), statements);
    }

    public static Lack listed(Fixture fixture, @Nullable String detail) {
        return new Lack(fixture.gap(detail), List.of());
    }
}
