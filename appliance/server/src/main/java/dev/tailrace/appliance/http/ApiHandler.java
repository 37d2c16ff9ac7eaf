package dev.tailrace.appliance.http;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.api.Empty;
import dev.tailrace.api.InputLimits;
import dev.tailrace.api.Route;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.api.users.UserRole;
import dev.tailrace.appliance.names.Names;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** Finds a request's route, admits its caller, reads its body and answers it. */
final class ApiHandler extends Handler.Abstract {
    private static final String BEARER = "Bearer ";

    private final Router router;
    private final Gate gate;
    private final List<Witness> witnesses;
    private final RateLimit rate;

    ApiHandler(Router router, Gate gate, List<Witness> witnesses, RateLimit rate) {
        this.witnesses = witnesses;
        this.router = router;
        this.gate = gate;
        this.rate = rate;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        // Every wait has a limit of its own. A body that stalls still times out, because a read is pending then.
        request.addIdleTimeoutListener(timeout -> false);
        CompletableFuture<?> answer;
        try {
            List<String> path = Router.segments(Request.getPathInContext(request)).stream()
                    .map(URIUtil::decodePath)
                    .toList();
            answer = serve(find(path, request, response), path, request);
        } catch (RuntimeException refusal) {
            answer = Upload.read(request, 0).handle((body, tooLarge) -> {
                throw refusal;
            });
        }
        var unused = answer.whenComplete((body, failure) -> {
            if (failure == null) {
                Answers.send(response, body, callback);
            } else {
                Answers.refuse(response, failure, callback);
            }
        });
        return true;
    }

    private Router.Binding<?, ?> find(List<String> path, Request request, Response response) {
        List<Router.Binding<?, ?>> candidates = router.at(path);
        String where = Names.quote(String.join("/", path));
        if (candidates.isEmpty()) {
            throw ApplianceFault.ROUTE_UNKNOWN.exception("There is no route at " + where + ".");
        }
        for (Router.Binding<?, ?> candidate : candidates) {
            if (candidate.route().method().name().equals(request.getMethod())) {
                return candidate;
            }
        }
        String allowed = candidates.stream()
                .map(candidate -> candidate.route().method().name())
                .collect(joining(", "));
        response.getHeaders().put(HttpHeader.ALLOW, allowed);
        throw ApplianceFault.METHOD_NOT_ALLOWED.exception("The route at " + where + " takes only " + allowed + ".");
    }

    private <Q, R> CompletableFuture<R> serve(Router.Binding<Q, R> binding, List<String> path, Request request) {
        Route<Q, R> route = binding.route();
        String token = bearerToken(request);
        X509Certificate certificate = clientCertificate(request);
        String address = Request.getRemoteAddr(request);
        // Once before the body, so that a stranger cannot fill memory, and once after, so that a slow body outlasts no
        // revocation.
        Caller first = gate.admit(route, token, certificate);
        rate.count(first, address);
        String name = binding.nameIn(path);
        requireRole(route, new Call<>(new Empty(), name, first, address));
        return Upload.read(request, InputLimits.bodyBytes(route.access())).thenCompose(bytes -> {
            Caller caller = gate.admit(route, token, certificate);
            requireRole(route, new Call<>(new Empty(), name, caller, address));
            return witnessed(
                    binding, new Call<>(BodyReader.of(route).read(bytes, route.request()), name, caller, address));
        });
    }

    private void requireRole(Route<?, ?> route, Call<Empty> call) {
        Caller caller = call.caller();
        UserRole needed = route.access().role().orElse(null);
        if (needed != null && !caller.isAtLeast(needed)) {
            String who =
                    caller.apiToken() == null ? caller.name() + " is " : "token " + caller.apiToken() + " acts as ";
            Fault fault = UserFault.ROLE_TOO_LOW.fault("That takes " + needed.withArticle() + ", and " + who
                    + requireNonNull(caller.role()).withArticle() + ".");
            witnesses.forEach(witness -> witness.refused(route, call, fault));
            throw new FaultException(fault);
        }
    }

    private <Q, R> CompletableFuture<R> witnessed(Router.Binding<Q, R> binding, Call<Q> call) {
        List<Witness.Ending> endings = witnesses.stream()
                .map(witness -> witness.began(binding.route(), call))
                .toList();
        return CompletableFuture.completedFuture(call)
                .thenCompose(binding.handler())
                .whenComplete((result, failure) -> endings.forEach(ending -> ending.accept(result, failure)));
    }

    private static @Nullable String bearerToken(Request request) {
        String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : null;
    }

    private static @Nullable X509Certificate clientCertificate(Request request) {
        if (request.getAttribute(EndPoint.SslSessionData.ATTRIBUTE) instanceof EndPoint.SslSessionData tls) {
            X509Certificate[] chain = tls.peerCertificates();
            return chain == null || chain.length == 0 ? null : chain[0];
        }
        return null;
    }
}
