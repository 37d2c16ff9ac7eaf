package dev.tailrace.api.relay;

import dev.tailrace.api.agents.AgentView;
import org.jspecify.annotations.Nullable;

/**
 * The capture side of a relayed pipeline. What waits on the apply side is {@link PipelineProgress#backlogBytes}.
 *
 * @param presence anything but online means that the rest may be out of date
 * @param address where it dials
 */
public record RelayStatus(
        String captureAgent,
        AgentView.Presence presence,
        @Nullable String address,
        @Nullable RelayProgress progress) {}
