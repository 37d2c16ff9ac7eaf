package dev.tailrace.appliance.http;

import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.appliance.names.Names;

/**
 * A part of a body that is not of its shape. It learns its place on the way out, and has no stack trace, so that a body
 * pays for neither unless it is refused.
 */
final class Misfit extends RuntimeException {
    private final FaultCode code;
    private final String complaint;
    private String path = "";

    Misfit(String complaint) {
        this(ApplianceFault.REQUEST_MALFORMED, complaint);
    }

    Misfit(FaultCode code, String complaint) {
        super(complaint, null, false, false);
        this.code = code;
        this.complaint = complaint;
    }

    Misfit inMember(String name) {
        path = "." + Names.printable(name, 80) + path;
        return this;
    }

    Misfit inElement(int index) {
        path = "[" + index + "]" + path;
        return this;
    }

    FaultException refusal() {
        String where = path.isEmpty() ? "The request's body" : "In the request, " + path.substring(1);
        return code.exception(where + " " + complaint + ".");
    }
}
