package dev.tailrace.api.relay;

import dev.tailrace.api.faults.Fault;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent says of its part in relays.
 *
 * @param listenFault why it does not listen, though it should
 * @param captures by the pipeline's id
 */
public record RelayReport(@Nullable Fault listenFault, Map<String, RelayProgress> captures) {
    public static final RelayReport NONE = new RelayReport(null, Map.of());
}
