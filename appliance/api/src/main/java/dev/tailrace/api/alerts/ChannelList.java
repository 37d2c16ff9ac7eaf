package dev.tailrace.api.alerts;

import java.util.List;

/** Channels, by name. */
public record ChannelList(List<ChannelView> channels) {}
