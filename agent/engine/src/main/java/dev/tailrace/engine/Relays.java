package dev.tailrace.engine;

import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.spi.source.Source;

/** The way to sources that other agents read. The engine has no sockets of its own. */
@FunctionalInterface
public interface Relays {
    /**
     * Does not connect yet.
     *
     * @param local the same source with no password, for what takes no server. The result closes it
     * @param buffers lends the room for what is on its way
     */
    Source source(ResolvedPipeline pipeline, Source local, Buffers buffers);
}
