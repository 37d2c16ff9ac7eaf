package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.ADMIN;
import static dev.tailrace.api.Route.Access.AGENT;
import static dev.tailrace.api.Route.Access.BROKER;
import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;
import static dev.tailrace.api.Route.Method.PUT;

import dev.tailrace.api.agents.Enrolment;
import dev.tailrace.api.diagnostics.Diagnostics;
import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.releases.DownloadList;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.releases.VersionWindow;
import java.util.List;

/** The routes about diagnostics, certificates, versions and downloads. They are among {@link Routes#all}. */
public final class UpkeepRoutes {
    public static final Route<Empty, Diagnostics> DIAGNOSE = new Route<>(
            "diagnosePipeline",
            POST,
            "/api/v1/pipelines/{name}/diagnostics",
            OPERATOR,
            Empty.class,
            Diagnostics.class,
            "A pipeline's logs, status and configuration, from the appliance and its agent");
    public static final Route<Empty, RawLog> SAVE_RAW_LOG = new Route<>(
            "saveRawLog",
            POST,
            "/api/v1/pipelines/{name}/raw-log",
            ADMIN,
            Empty.class,
            RawLog.class,
            "Has the agent save the record at which capture stopped, in its own data folder");
    public static final Route<Empty, Enrolment> RENEW_AGENT = new Route<>(
            "renewAgentCertificate",
            POST,
            "/api/v1/agent/certificate",
            AGENT,
            Empty.class,
            Enrolment.class,
            "A new certificate for the calling agent's key");
    public static final Route<Empty, Enrolment> RENEW_BROKER = new Route<>(
            "renewBrokerCertificate",
            POST,
            "/api/v1/broker/certificate",
            BROKER,
            Empty.class,
            Enrolment.class,
            "A new certificate for the calling broker's key");
    public static final Route<Empty, VersionWindow> VERSION_WINDOW = new Route<>(
            "versionWindow",
            GET,
            "/api/v1/version-window",
            VIEWER,
            Empty.class,
            VersionWindow.class,
            "The releases of agents and brokers that may join");
    public static final Route<VersionPolicy, VersionWindow> SET_VERSION_POLICY = new Route<>(
            "setVersionPolicy",
            PUT,
            "/api/v1/version-window",
            ADMIN,
            VersionPolicy.class,
            VersionWindow.class,
            "Sets the oldest release that may join, and those that may not");
    public static final Route<Empty, DownloadList> LIST_DOWNLOADS = new Route<>(
            "listDownloads",
            GET,
            "/api/v1/downloads",
            VIEWER,
            Empty.class,
            DownloadList.class,
            "The installers of the bundle that was imported");
    public static final Route<Empty, Attachment> DOWNLOAD = new Route<>(
            "download", GET, "/api/v1/downloads/{name}", VIEWER, Empty.class, Attachment.class, "One of those files");

    static final List<Route<?, ?>> ALL = List.of(
            DIAGNOSE,
            SAVE_RAW_LOG,
            RENEW_AGENT,
            RENEW_BROKER,
            VERSION_WINDOW,
            SET_VERSION_POLICY,
            LIST_DOWNLOADS,
            DOWNLOAD);

    private UpkeepRoutes() {}
}
