package dev.tailrace.connectors.jdbc;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Ends a wait that nobody will answer. A frozen server, or a proxy that has stopped forwarding, still acknowledges TCP's
 * keep-alives, and a time-out would also cut an honest wait for a lock. So when no byte has moved for a while, the server is
 * asked about the session over another connection, and the line is cut after two bad answers in a row.
 */
final class Vigil {
    private static final int BAD_ANSWERS = 2;

    private final Line line;
    private final Duration interval;
    private final BooleanSupplier attended;

    private Vigil(Line line, Duration interval, BooleanSupplier attended) {
        this.line = line;
        this.interval = interval;
        this.attended = attended;
    }

    /** It lasts until the line is cut, and has a thread only while it asks. */
    static void keep(Line line, Duration interval, BooleanSupplier attended) {
        new Vigil(line, interval, attended).lookLater(OptionalLong.empty());
    }

    private void lookLater(OptionalLong before) {
        CompletableFuture.delayedExecutor(interval.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> look(before));
    }

    private void look(OptionalLong before) {
        if (line.isCut()) {
            return;
        }
        OptionalLong now = line.blockedCall();
        if (now.isEmpty() || !now.equals(before)) {
            lookLater(now);
            return;
        }
        Thread asking = new Thread(() -> ask(now), "vigil");
        asking.setDaemon(true);
        asking.start();
    }

    private void ask(OptionalLong call) {
        try {
            for (int answer = 0; answer < BAD_ANSWERS; answer++) {
                if (!isForsaken(call)) {
                    return;
                }
            }
            line.giveUp();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            lookLater(call);
        }
    }

    /** The pause lets an answer that was already on its way arrive. */
    private boolean isForsaken(OptionalLong call) throws InterruptedException {
        if (attended.getAsBoolean()) {
            return false;
        }
        Thread.sleep(interval.toMillis() / 4);
        return line.blockedCall().equals(call);
    }
}
