package dev.tailrace.console.pairs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.api.faults.StandbyFault;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.console.link.Fleets;
import java.time.Instant;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;

class PairsModelTest {
    private final ObjectProperty<List<PairView>> pairs = new SimpleObjectProperty<>();
    private final PairsModel model = new PairsModel(pairs);

    @Test
    void aPairThatIsNotReadyComesFirstAndIsCountedInTheTitle() {
        PairView unready =
                new PairView("c", "d", 30, List.of(StandbyFault.STANDBY_VERSION_DIFFERS.fault("d is older.")), null);

        pairs.set(List.of(Fleets.pair("a", "b"), unready));

        assertThat(model.rows.shown()).extracting(PairsModel::state).containsExactly("Not ready", "Ready");
        assertThat(model.title.getValue()).isEqualTo("Pairs (1 not ready)");
    }

    @Test
    void aTakeoverKeepsThePairsRowAndSaysWhy() {
        pairs.set(List.of(Fleets.pair("a", "b")));
        ObjectProperty<PairView> row = model.rows.rows.get(0);

        pairs.set(List.of(new PairView(
                "b", "a", 30, List.of(), new PairView.Takeover(Instant.EPOCH, "a", "b", "It was silent."))));

        assertThat(PairsModel.lastTakeover(row.get()))
                .startsWith("b took over from a at ")
                .endsWith(". It was silent.");
        assertThat(model.title.getValue()).isEqualTo("Pairs");
    }
}
