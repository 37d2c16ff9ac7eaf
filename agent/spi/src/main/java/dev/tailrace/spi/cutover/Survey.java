package dev.tailrace.spi.cutover;

import dev.tailrace.api.cutover.Gap;
import java.util.List;
import java.util.Map;

/** What a database has besides rows: the parts of some tables, and its other objects. A target of the same engine reads more from it than this. */
public interface Survey {
    List<Fixture> fixtures();

    /** For each kind of which the catalog hides some from this login, a sentence with the grant that shows them. */
    default Map<Gap.Kind, String> hidden() {
        return Map.of();
    }

    /** Sentences on what no login would have judged. */
    default List<String> caveats() {
        return List.of();
    }
}
