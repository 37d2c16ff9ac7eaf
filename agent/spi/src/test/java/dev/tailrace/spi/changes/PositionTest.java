package dev.tailrace.spi.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PositionTest {
    @Test
    void theLongestPositionIsStoredWholeAndALongerOneIsRefused() {
        Position longest = Position.of(new byte[65_000], 0, 65_000).withWitness(new byte[533]);
        Bytes stored = new Bytes(0);

        longest.writeTo(stored);

        assertThat(Position.readFrom(stored.view())).hasToString(longest.toString());
        assertThatThrownBy(() -> longest.withWitness(new byte[534]).writeTo(stored))
                .hasMessageContaining("[POSITION_MALFORMED]");
    }
}
