package dev.tailrace.client.enrolment;

import dev.tailrace.api.BrokerRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.Route;
import dev.tailrace.api.Routes;
import dev.tailrace.api.UpkeepRoutes;
import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.faults.AgentFault;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.host.Server;

/**
 * A kind of program that joins an appliance, with the routes and the faults that are its own.
 */
public record Member(
        Server server,
        Route<EnrolmentRequest, Enrolment> enrol,
        Route<Empty, Enrolment> renew,
        FaultCode notApproved,
        FaultCode revoked,
        FaultCode cannotJoin,
        FaultCode joinedElsewhere,
        FaultCode folderInUse,
        FaultCode fileDamaged,
        FaultCode fileTooNew,
        FaultCode crashed) {

    public static final Member AGENT = new Member(
            Server.AGENT,
            Routes.ENROL,
            UpkeepRoutes.RENEW_AGENT,
            ApplianceFault.AGENT_NOT_APPROVED,
            ApplianceFault.AGENT_REVOKED,
            AgentFault.AGENT_CANNOT_JOIN,
            AgentFault.AGENT_JOINED_ELSEWHERE,
            AgentFault.AGENT_FOLDER_IN_USE,
            AgentFault.AGENT_FILE_DAMAGED,
            AgentFault.AGENT_FILE_TOO_NEW,
            AgentFault.AGENT_CRASHED);

    public static final Member BROKER = new Member(
            Server.BROKER,
            BrokerRoutes.ENROL,
            UpkeepRoutes.RENEW_BROKER,
            BrokerFault.BROKER_NOT_APPROVED,
            BrokerFault.BROKER_REVOKED,
            BrokerFault.BROKER_CANNOT_JOIN,
            BrokerFault.BROKER_JOINED_ELSEWHERE,
            BrokerFault.BROKER_FOLDER_IN_USE,
            BrokerFault.BROKER_FILE_DAMAGED,
            BrokerFault.BROKER_FILE_TOO_NEW,
            BrokerFault.BROKER_CRASHED);

    /** As in {@code tailrace NOUN approve}. */
    public String noun() {
        return server.noun();
    }
}
