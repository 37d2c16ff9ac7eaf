package dev.tailrace.engine.pipelines;

import static dev.tailrace.api.faults.ConnectionFault.CONNECTION_CUT;
import static dev.tailrace.api.faults.ConnectionFault.CONNECTION_REFUSED;
import static dev.tailrace.api.faults.ConnectionFault.CONNECTION_TIMED_OUT;
import static dev.tailrace.api.faults.ConnectionFault.DATABASE_INACCESSIBLE;
import static dev.tailrace.api.faults.ConnectionFault.HOST_NOT_FOUND;
import static dev.tailrace.api.faults.ConnectionFault.LOGIN_REJECTED;
import static dev.tailrace.api.faults.ConnectionFault.PRIVILEGE_MISSING;
import static dev.tailrace.api.faults.ConnectionFault.SERVER_BUSY;
import static dev.tailrace.api.faults.ConnectionFault.SERVER_OUT_OF_RESOURCES;
import static dev.tailrace.api.faults.ConnectionFault.SERVER_READ_ONLY;
import static dev.tailrace.api.faults.ConnectionFault.SERVER_UNAVAILABLE;

import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.PipelineFault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.faults.ReverseFault;
import dev.tailrace.api.faults.StreamFault;
import java.util.List;

/** Which faults are waited out for as long as it takes. They never count as restarts. */
final class Patience {
    private static final List<FaultCode> AWAY = List.of(
            HOST_NOT_FOUND,
            CONNECTION_REFUSED,
            CONNECTION_TIMED_OUT,
            CONNECTION_CUT,
            SERVER_UNAVAILABLE,
            SERVER_OUT_OF_RESOURCES,
            StreamFault.STREAM_UNAVAILABLE,
            BrokerFault.BROKER_NOT_APPROVED,
            BrokerFault.BROKER_NOT_REPORTING,
            BrokerFault.BROKER_UNREACHABLE,
            BrokerFault.BROKER_BUSY,
            RelayFault.RELAY_LINK_DOWN,
            RelayFault.RELAY_EPOCH_REFUSED,
            ReverseFault.PARTNER_AWAY,
            ReverseFault.BOTH_WAYS_SCHEMA_DIFFERS,
            PipelineFault.LARGE_ROW_GAVE_WAY);

    private static final List<FaultCode> REFUSING =
            List.of(SERVER_BUSY, LOGIN_REJECTED, DATABASE_INACCESSIBLE, PRIVILEGE_MISSING, SERVER_READ_ONLY);

    private Patience() {}

    static boolean isAway(Fault fault) {
        return AWAY.stream().anyMatch(fault::is);
    }

    /** The spool keeps a target's changes, so one that throttles or refuses us is waited for too. */
    static boolean waitsForTarget(Fault fault) {
        return isAway(fault) || REFUSING.stream().anyMatch(fault::is);
    }
}
