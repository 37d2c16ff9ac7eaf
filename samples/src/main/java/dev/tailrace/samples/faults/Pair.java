package dev.tailrace.samples.faults;

import dev.tailrace.api.TopologyRoutes;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.pairs.PairRequest;
import dev.tailrace.api.pairs.PairView;
import dev.tailrace.client.ApplianceClient;
import dev.tailrace.samples.stage.Installation;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.product.Daemon;
import java.time.Duration;
import java.util.function.Predicate;

/** The run's agent and a standby for it. A fault of the agent strikes whichever is the primary, and lasts until the other has taken over. */
final class Pair {
    private static final String SECOND = "second";

    private final ApplianceClient api;
    private final Daemon first;
    private final Daemon second;
    private volatile String primary = Installation.AGENT;
    private int takeovers;

    /** Both agents reach the appliance by the same {@code way}. */
    Pair(Installation tailrace, TcpProxy way) {
        api = tailrace.api();
        first = tailrace.agent();
        second = tailrace.product().startAgent(SECOND, way);
        api.call(TopologyRoutes.PAIR, primary, new PairRequest(SECOND, PairRequest.MIN_TAKEOVER_SECONDS));
    }

    /** As of the last {@link #awaitReady}. */
    Daemon primary() {
        return primary.equals(SECOND) ? second : first;
    }

    String log() {
        return first.log() + "\nAgent " + SECOND + ":\n" + second.log();
    }

    int takeovers() {
        return takeovers;
    }

    void awaitReady() {
        await("a standby that is ready", pair -> {
            primary = pair.primary();
            return pair.ready();
        });
    }

    void awaitTakeover() {
        await("a takeover", pair -> !pair.primary().equals(primary));
        takeovers++;
    }

    private void await(String what, Predicate<PairView> condition) {
        Waiting.until(what, () -> {
            Waiting.sleep(Duration.ofMillis(100));
            try {
                return condition.test(
                        api.call(TopologyRoutes.LIST_PAIRS).pairs().get(0));
            } catch (FaultException e) {
                // The appliance is struck in the same round.
                return false;
            }
        });
    }
}
