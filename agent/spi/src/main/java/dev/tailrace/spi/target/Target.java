package dev.tailrace.spi.target;

import dev.tailrace.spi.Tenure;
import dev.tailrace.spi.cutover.TargetCutover;
import java.util.Optional;

/** A database that changes go to. It is safe for use by many threads. */
public interface Target extends AutoCloseable {
    TargetCatalog catalog();

    TargetSession open(Tenure tenure);

    /** Present for an engine that has counters, indexes or the like to see to in a cut-over. */
    default Optional<TargetCutover> cutover() {
        return Optional.empty();
    }

    /** It reads with the login that writes. A row over {@code maxRowBytes} is a fault. */
    TargetView view(Tenure tenure, int maxRowBytes);

    /** Cuts every connection that came from this target, so that a thread blocked on one fails at once. */
    @Override
    void close();
}
