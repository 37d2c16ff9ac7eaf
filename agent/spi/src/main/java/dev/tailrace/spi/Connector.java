package dev.tailrace.spi;

import dev.tailrace.api.engines.EngineDescriptor;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.source.Source;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.spi.target.Target;
import java.util.ServiceLoader;

/**
 * One database engine, found through {@link ServiceLoader}.
 *
 * <p>Everything that a connector throws is a {@link FaultException} whose text holds no row value and no secret.
 */
public interface Connector {
    EngineDescriptor descriptor();

    /** Does not connect yet. */
    Source source(Endpoint endpoint, SourceSettings settings);

    /** Does not connect yet. */
    Target target(Endpoint endpoint);
}
