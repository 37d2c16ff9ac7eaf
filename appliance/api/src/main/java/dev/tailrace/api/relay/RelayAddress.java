package dev.tailrace.api.relay;

import org.jspecify.annotations.Nullable;

/** Where other agents dial one that applies what they capture. */
public record RelayAddress(@Nullable String address) {
    public static final int DEFAULT_PORT = 7420;
}
