package dev.tailrace.api;

import static dev.tailrace.api.Route.Access.ADMIN;
import static dev.tailrace.api.Route.Access.OPERATOR;
import static dev.tailrace.api.Route.Access.VIEWER;
import static dev.tailrace.api.Route.Method.DELETE;
import static dev.tailrace.api.Route.Method.GET;
import static dev.tailrace.api.Route.Method.POST;
import static dev.tailrace.api.Route.Method.PUT;

import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.AlertList;
import dev.tailrace.api.alerts.ChannelList;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelView;
import java.util.List;

/** The routes about alerts and metrics. They are among {@link Routes#all}. */
public final class AlertRoutes {
    public static final Route<Empty, AlertList> LIST = new Route<>(
            "listAlerts",
            GET,
            "/api/v1/alerts",
            VIEWER,
            Empty.class,
            AlertList.class,
            "The open alerts, and the latest resolved ones");
    public static final Route<Empty, Alert> ACKNOWLEDGE = new Route<>(
            "acknowledgeAlert",
            POST,
            "/api/v1/alerts/{name}/acknowledge",
            OPERATOR,
            Empty.class,
            Alert.class,
            "Says that the caller is seeing to the alert with this id");
    public static final Route<Empty, Alert> RESOLVE = new Route<>(
            "resolveAlert",
            POST,
            "/api/v1/alerts/{name}/resolve",
            OPERATOR,
            Empty.class,
            Alert.class,
            "Closes an alert; a cause that lasts raises another in 10 minutes");
    public static final Route<Empty, ChannelList> LIST_CHANNELS = new Route<>(
            "listChannels",
            GET,
            "/api/v1/channels",
            ADMIN,
            Empty.class,
            ChannelList.class,
            "Where alerts are sent, without secrets");
    public static final Route<ChannelSpec, ChannelView> SAVE_CHANNEL = new Route<>(
            "saveChannel",
            PUT,
            "/api/v1/channels/{name}",
            ADMIN,
            ChannelSpec.class,
            ChannelView.class,
            "Adds a channel, or replaces it whole");
    public static final Route<Empty, Empty> TEST_CHANNEL = new Route<>(
            "testChannel",
            POST,
            "/api/v1/channels/{name}/test",
            ADMIN,
            Empty.class,
            Empty.class,
            "Sends a test, and waits for it to be taken");
    public static final Route<Empty, Empty> REMOVE_CHANNEL = new Route<>(
            "removeChannel",
            DELETE,
            "/api/v1/channels/{name}",
            ADMIN,
            Empty.class,
            Empty.class,
            "Removes a channel, with what it has yet to be sent");
    public static final Route<Empty, Attachment> METRICS = new Route<>(
            "metrics", GET, "/metrics", VIEWER, Empty.class, Attachment.class, "Metrics, in Prometheus's text format");

    static final List<Route<?, ?>> ALL =
            List.of(LIST, ACKNOWLEDGE, RESOLVE, LIST_CHANNELS, SAVE_CHANNEL, TEST_CHANNEL, REMOVE_CHANNEL, METRICS);

    private AlertRoutes() {}
}
