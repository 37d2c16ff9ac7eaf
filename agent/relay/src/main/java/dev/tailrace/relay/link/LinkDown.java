package dev.tailrace.relay.link;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;

/** A channel has ended at this end. The same fault as the other agent's answer is a plain {@link FaultException}. */
public final class LinkDown extends FaultException {
    public LinkDown(String message) {
        super(RelayFault.RELAY_LINK_DOWN.fault(message));
    }
}
