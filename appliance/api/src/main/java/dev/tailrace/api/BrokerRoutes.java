package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.ADMIN;
import static dev.tailrace.api.Route.Access.ANYONE;
import static dev.tailrace.api.Route.Access.BROKER;
import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.DELETE;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;
import static dev.tailrace.api.Route.Method.PUT;

import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.agents.EnrolmentRequest;
import dev.tailrace.api.agents.JoinCode;
import dev.tailrace.api.brokers.Admissions;
import dev.tailrace.api.brokers.AdmissionsRequest;
import dev.tailrace.api.brokers.BrokerApproval;
import dev.tailrace.api.brokers.BrokerList;
import dev.tailrace.api.brokers.BrokerLookup;
import dev.tailrace.api.brokers.BrokerLookupRequest;
import dev.tailrace.api.brokers.BrokerReport;
import dev.tailrace.api.brokers.BrokerView;
import dev.tailrace.api.brokers.DialRequest;
import java.util.List;

/** The routes about log brokers. They are among {@link Routes#all}. */
public final class BrokerRoutes {
    public static final Route<Empty, JoinCode> CREATE_JOIN_CODE = new Route<>(
            "createBrokerJoinCode",
            POST,
            "/api/v1/broker-join-codes",
            ADMIN,
            Empty.class,
            JoinCode.class,
            "Makes a single-use code for a new broker");
    public static final Route<Empty, BrokerList> LIST =
            new Route<>("listBrokers", GET, "/api/v1/brokers", VIEWER, Empty.class, BrokerList.class, "All brokers");
    public static final Route<BrokerApproval, BrokerView> APPROVE = new Route<>(
            "approveBroker",
            POST,
            "/api/v1/brokers/{name}/approve",
            ADMIN,
            BrokerApproval.class,
            BrokerView.class,
            "Lets a broker serve");
    public static final Route<Empty, BrokerView> REVOKE = new Route<>(
            "revokeBroker",
            POST,
            "/api/v1/brokers/{name}/revoke",
            ADMIN,
            Empty.class,
            BrokerView.class,
            "Refuses a broker's certificate for good");
    public static final Route<DialRequest, BrokerView> SET_DIAL_ADDRESS = new Route<>(
            "setBrokerDialAddress",
            PUT,
            "/api/v1/brokers/{name}/dial-address",
            ADMIN,
            DialRequest.class,
            BrokerView.class,
            "Says where agents dial a broker");
    public static final Route<Empty, Empty> REMOVE = new Route<>(
            "removeBroker",
            DELETE,
            "/api/v1/brokers/{name}",
            ADMIN,
            Empty.class,
            Empty.class,
            "Forgets a broker that no pipeline uses");
    public static final Route<BrokerLookupRequest, BrokerLookup> LOOK_UP = new Route<>(
            "lookUpBroker",
            POST,
            "/api/v1/broker-lookup",
            OPERATOR,
            BrokerLookupRequest.class,
            BrokerLookup.class,
            "Finds the broker that serves a source's host to an agent");
    public static final Route<EnrolmentRequest, Enrolment> ENROL = new Route<>(
            "enrolBroker",
            POST,
            "/api/v1/broker-enrolment",
            ANYONE,
            EnrolmentRequest.class,
            Enrolment.class,
            "Exchanges a broker's join code for a certificate");
    public static final Route<AdmissionsRequest, Admissions> POLL_ADMISSIONS = new Route<>(
            "pollAdmissions",
            POST,
            "/api/v1/broker/admissions",
            BROKER,
            AdmissionsRequest.class,
            Admissions.class,
            "Waits for a change in the agents that the calling broker may serve");
    public static final Route<BrokerReport, Empty> REPORT = new Route<>(
            "reportBroker",
            PUT,
            "/api/v1/broker/report",
            BROKER,
            BrokerReport.class,
            Empty.class,
            "Says what the calling broker serves");

    static final List<Route<?, ?>> ALL = List.of(
            CREATE_JOIN_CODE, LIST, APPROVE, REVOKE, SET_DIAL_ADDRESS, REMOVE, LOOK_UP, ENROL, POLL_ADMISSIONS, REPORT);

    private BrokerRoutes() {}
}
