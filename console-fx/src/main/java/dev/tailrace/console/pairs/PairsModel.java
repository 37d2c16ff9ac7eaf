package dev.tailrace.console.pairs;

import dev.tailrace.api.pairs.PairView;
import dev.tailrace.client.figures.Figures;
import dev.tailrace.console.link.RowsModel;
import dev.tailrace.console.parts.Texts;
import dev.tailrace.console.parts.Tone;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import javafx.beans.value.ObservableValue;

/** Every pair, with those that are not ready first. */
final class PairsModel {
    /** A takeover swaps the two, and leaves the row where it is. */
    final RowsModel<PairView> rows = new RowsModel<>(
            pair -> Set.of(pair.primary(), pair.standby()),
            pair -> String.join(" ", pair.primary(), pair.standby(), state(pair)));

    /** The tab's, which flags trouble while another tab is on show. */
    final ObservableValue<String> title;

    PairsModel(ObservableValue<List<PairView>> pairs) {
        pairs.map(all -> all.stream()
                        .sorted(Comparator.comparing(PairView::ready))
                        .toList())
                .subscribe(rows::show);
        title = pairs.map(all -> all.stream().filter(pair -> !pair.ready()).count())
                .map(unready -> unready == 0 ? null : "Pairs (" + unready + " not ready)")
                .orElse("Pairs");
    }

    static String state(PairView pair) {
        return pair.ready() ? "Ready" : "Not ready";
    }

    static Tone tone(PairView pair) {
        return pair.ready() ? Tone.SUCCESS : Tone.WARNING;
    }

    static String takeoverTime(PairView pair) {
        return Figures.duration(Duration.ofSeconds(pair.takeoverSeconds()));
    }

    static String lastTakeover(PairView pair) {
        PairView.Takeover last = pair.lastTakeover();
        return last == null
                ? "There has been no takeover."
                : last.to() + " took over from " + last.from() + " at " + Texts.time(last.at()) + ". " + last.why();
    }
}
