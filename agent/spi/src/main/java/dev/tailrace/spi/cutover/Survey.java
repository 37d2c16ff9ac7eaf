package dev.tailrace.spi.cutover;

import dev.tailrace.api.cutover.Gap;
import java.util.List;
import java.util.Map;

/** What a database has besides rows: the parts of some tables, and its other objects. A target of the same engine reads more from it than this. */
public interface Survey {
    List<Fixture> fixtures();

    /** A sentence for each kind of which the survey may have missed some. */
    Map<Gap.Kind, String> blindSpots();
}
