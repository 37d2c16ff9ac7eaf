package dev.tailrace.api.relay;

/**
 * The apply agent at the far end of a relay.
 *
 * @param address a host and a port, as {@link BrokerAddress} reads them
 * @param fingerprint that of the only key which is accepted there
 */
public record RelayPeer(String name, String address, String fingerprint) {}
