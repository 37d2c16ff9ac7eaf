package dev.tailrace.appliance.audit;

import static java.util.stream.Collectors.joining;

import dev.tailrace.api.Route;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.ChannelView;
import dev.tailrace.api.brokers.DialRequest;
import dev.tailrace.api.configuration.ApplyRequest;
import dev.tailrace.api.configuration.ApplyResult;
import dev.tailrace.api.connections.TestReport;
import dev.tailrace.api.cutover.CutoverRequest;
import dev.tailrace.api.diagnostics.RawLog;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.api.pipelines.HaltRequest;
import dev.tailrace.api.pipelines.MoveRequest;
import dev.tailrace.api.pipelines.StartRequest;
import dev.tailrace.api.pipelines.StartResult;
import dev.tailrace.api.pipelines.TargetRequest;
import dev.tailrace.api.relay.LinkTestRequest;
import dev.tailrace.api.relay.RelayAddress;
import dev.tailrace.api.releases.VersionPolicy;
import dev.tailrace.api.reverse.ReverseRequest;
import dev.tailrace.api.rules.DryRunRequest;
import dev.tailrace.api.rules.ReviewRequest;
import dev.tailrace.api.schemas.Decision;
import dev.tailrace.api.schemas.ResyncRequest;
import dev.tailrace.api.schemas.TablesChange;
import dev.tailrace.api.users.NewToken;
import dev.tailrace.api.users.RoleChange;
import dev.tailrace.api.users.TokenRequest;
import dev.tailrace.api.users.UserRequest;
import dev.tailrace.appliance.http.Call;
import dev.tailrace.appliance.store.Sql;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was done, in the words of the audit log. They are picked from a request one by one, so that no secret and no key gets in. */
public record Deed(String action, String subject, String detail) {
    public static Deed of(Route<?, ?> route) {
        return new Deed(route.id(), "", "");
    }

    static Deed of(Route<?, ?> route, Call<?> call, @Nullable Object result) {
        Object body = call.body();
        if (body instanceof UserRequest user) {
            return new Deed(route.id(), user.email(), word(user.role()));
        }
        if (body instanceof TokenRequest token) {
            return new Deed(
                    route.id(),
                    token.name(),
                    result instanceof NewToken made ? word(made.token().role()) : "");
        }
        if (body instanceof ReviewRequest review) {
            return new Deed(
                    route.id(),
                    review.pipeline().name(),
                    "on agent " + review.pipeline().agent());
        }
        return new Deed(route.id(), call.name(), detail(body, result));
    }

    private static String detail(Object body, @Nullable Object result) {
        if (body instanceof ApplyRequest apply) {
            return (apply.dryRun() ? "dry run: " : "") + (result instanceof ApplyResult done ? changes(done) : "");
        } else if (body instanceof MoveRequest move) {
            return (move.dryRun() ? "dry run: " : "") + "to agent " + move.agent();
        } else if (body instanceof StartRequest start) {
            return (result instanceof StartResult done ? word(done.outcome()) : "")
                    + (start.emptyTargets() ? ", with leave to empty the targets" : "");
        } else if (body instanceof HaltRequest halt) {
            return halt.force() ? "without waiting for the agent" : "";
        } else if (body instanceof TargetRequest request) {
            return "target " + request.target() + (request.force() ? ", without waiting for the agent" : "");
        } else if (body instanceof DryRunRequest request) {
            return (result instanceof StartResult done ? word(done.outcome()) + ", " : "") + "for at most "
                    + request.limitSeconds() + " seconds";
        } else if (body instanceof RoleChange change) {
            return word(change.role());
        } else if (body instanceof TablesChange
                || body instanceof ResyncRequest
                || body instanceof Decision
                || body instanceof CutoverRequest
                || body instanceof DialRequest
                || body instanceof PairRequest
                || body instanceof RelayAddress
                || body instanceof LinkTestRequest
                || body instanceof ReverseRequest
                || body instanceof VersionPolicy) {
            return Sql.json(body);
        } else if (result instanceof PairView pair) {
            return "from agent " + pair.standby();
        } else if (result instanceof TestReport report) {
            return "from agent " + report.agent();
        } else if (result instanceof ChannelView channel) {
            return channel.destination();
        } else if (result instanceof Alert alert) {
            return word(alert.kind()) + " of " + alert.subject();
        } else if (result instanceof RawLog saved) {
            return saved.file();
        }
        return "";
    }

    private static String changes(ApplyResult result) {
        String changes = result.items().stream()
                .filter(item -> item.action() != ApplyResult.Action.UNCHANGED)
                .map(item -> word(item.action()) + " " + word(item.kind()) + " " + item.name()
                        + (item.action() == ApplyResult.Action.CREATED
                                ? ""
                                : Stream.concat(
                                                item.differences().stream().map(ApplyResult.Difference::setting),
                                                item.targets().stream()
                                                        .map(target ->
                                                                target.connection() + ": " + word(target.effect())))
                                        .collect(joining(", ", " (", ")"))))
                .collect(joining("; "));
        return changes.isEmpty() ? "no change" : changes;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
