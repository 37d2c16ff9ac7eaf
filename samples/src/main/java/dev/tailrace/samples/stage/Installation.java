package dev.tailrace.samples.stage;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.Routes;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.pipelines.CatchUp;
import dev.tailrace.api.pipelines.CatchUpRequest;
import dev.tailrace.api.pipelines.PipelineState;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.api.sessions.SignIn;
import dev.tailrace.client.ApplianceAddress;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.client.Certificates;
import dev.tailrace.client.Proxies;
import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.product.Daemon;
import dev.tailrace.testkit.product.Product;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The packaged product with its default settings, in a temporary folder that goes when the JVM does.
 *
 * @param api for calls that are too frequent, or too closely timed, to start the CLI for each
 */
public record Installation(Path folder, Product product, Daemon agent, ApplianceClient api) {
    public static final String AGENT = "local";

    public static Path distribution() {
        return Path.of(
                requireNonNull(System.getProperty("tailrace.distribution"), "Run the sample through its script."));
    }

    public static Installation start() {
        return start(product -> product.startAgent(AGENT));
    }

    /** With a way of one's own to start the agent named {@link #AGENT}. */
    public static Installation start(Function<Product, Daemon> agent) {
        Path folder = Machine.temporaryFolder("tailrace-sample-");
        Cleanup.of(() -> Machine.delete(folder));
        Product product = Product.start(distribution(), folder);
        return new Installation(folder, product, agent.apply(product), signIn(product));
    }

    public static ApplianceClient signIn(Product product) {
        ApplianceAddress address = ApplianceAddress.parse(product.url());
        X509Certificate ca = Certificates.fromPem(
                Machine.read(product.caFile()), product.caFile().toString());
        try (ApplianceClient anonymous = ApplianceClient.anonymous(address, ca, Proxies.NONE)) {
            Session session = anonymous.call(Routes.SIGN_IN, new SignIn(Product.ADMIN, new Secret(product.password())));
            return ApplianceClient.forUser(address, ca, Proxies.NONE, session.token());
        }
    }

    /** Through the API, so that no command's start is in the time that it takes. */
    public void awaitCaughtUp(String name) {
        AtomicReference<@Nullable String> mark = new AtomicReference<>();
        Polling.seldom(name + " to catch up", () -> {
            CatchUp turn = api.call(Routes.AWAIT_CATCH_UP, name, new CatchUpRequest(mark.get(), 10_000));
            mark.set(turn.mark());
            if (turn.obstacle() != null || turn.status().state() == PipelineState.FAILED) {
                throw new IllegalStateException("The pipeline needs an operator: " + turn);
            }
            return turn.reached();
        });
    }
}
