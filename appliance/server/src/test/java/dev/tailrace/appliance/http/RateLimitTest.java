package dev.tailrace.appliance.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.api.Health;
import dev.tailrace.api.Routes;
import dev.tailrace.appliance.StatedLimit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.eclipse.jetty.server.LocalConnector;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

class RateLimitTest {
    private static final int BURST =
            StatedLimit.of("Requests of one caller, at once").most();
    private static final int PER_SECOND =
            StatedLimit.of("Requests of one caller, after those").most();
    private static final Caller SCRIPT = new Caller("ada@example.com", "token-1");
    private static final String HERE = "192.0.2.7";

    /** About to wrap around, as the runtime's may. */
    private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 1);

    private final RateLimit rate = new RateLimit(nanos::get);

    @Test
    void aCallerHasABurstAndThenASteadyRate() {
        takesExactly(BURST, SCRIPT, HERE);
        pass(Duration.ofSeconds(1));
        takesExactly(PER_SECOND, SCRIPT, HERE);
        pass(Duration.ofDays(1));
        takesExactly(BURST, SCRIPT, HERE);
    }

    @Test
    void oneCallerHoldsUpNoOther() {
        takesExactly(BURST, SCRIPT, HERE);

        takesExactly(0, SCRIPT, "192.0.2.8");
        takesExactly(BURST, new Caller(SCRIPT.name(), "token-2"), HERE);
        takesExactly(BURST, Caller.ANONYMOUS, HERE);
        takesExactly(BURST, Caller.ANONYMOUS, "192.0.2.8");
    }

    @Test
    void callersThatHaveGoneQuietAreForgotten() {
        IntStream.range(0, 200).forEach(host -> rate.count(Caller.ANONYMOUS, "192.0.2." + host));
        pass(Duration.ofSeconds(1));

        rate.count(SCRIPT, HERE);

        assertThat(rate.callersKept()).isOne();
    }

    @Test
    void theRefusalSaysWhenToComeBack() throws Exception {
        Router router = new Router();
        router.bind(Routes.HEALTH, call -> new Health("1"));
        Server server = new Server();
        LocalConnector connector = new LocalConnector(server);
        server.addConnector(connector);
        server.setHandler(new ApiHandler(router, (route, token, certificate) -> SCRIPT, List.of(), rate));
        Callable<String> call = () -> connector.getResponse("GET /healthz HTTP/1.0\r\n\r\n", 90, TimeUnit.SECONDS);
        IntStream.range(1, BURST).forEach(request -> rate.count(SCRIPT, HERE));
        server.start();
        try {
            assertThat(call.call()).startsWith("HTTP/1.1 200");
            assertThat(call.call())
                    .startsWith("HTTP/1.1 429")
                    .contains("Retry-After: 1\r\n", "TOO_MANY_REQUESTS", SCRIPT.name());
        } finally {
            server.stop();
        }
    }

    private void takesExactly(int requests, Caller caller, String address) {
        IntStream.range(0, requests).forEach(request -> rate.count(caller, address));
        assertThatThrownBy(() -> rate.count(caller, address)).hasMessageEndingWith("[TOO_MANY_REQUESTS]");
    }

    private void pass(Duration time) {
        nanos.addAndGet(time.toNanos());
    }
}
