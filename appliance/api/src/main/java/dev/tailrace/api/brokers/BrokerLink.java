package dev.tailrace.api.brokers;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.tailrace.api.faults.Fault;

/** How an agent reaches the broker of a source, or why it cannot. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = BrokerLink.Pinned.class, name = "pinned"),
    @JsonSubTypes.Type(value = BrokerLink.Missing.class, name = "missing")
})
public sealed interface BrokerLink {
    /**
     * An approved broker.
     *
     * @param address as {@link BrokerAddress} reads it
     * @param fingerprint that of the only key which the agent accepts there
     */
    record Pinned(String name, String address, String fingerprint) implements BrokerLink {}

    record Missing(Fault fault) implements BrokerLink {}
}
