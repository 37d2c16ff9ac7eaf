package dev.tailrace.relay.apply;

import dev.tailrace.api.work.ResolvedPipeline;
import dev.tailrace.engine.Relays;
import dev.tailrace.engine.memory.Buffers;
import dev.tailrace.relay.link.Listener;
import dev.tailrace.spi.source.Source;

/** Gives the engine the sources of the agents that dial a listener. */
public record RelayedSources(Listener listener) implements Relays {
    @Override
    public Source source(ResolvedPipeline pipeline, Source local, Buffers buffers) {
        return new RelayedSource(listener, pipeline, local, buffers);
    }
}
