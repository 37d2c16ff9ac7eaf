package dev.tailrace.mysql.events;

import dev.tailrace.mysql.positions.Place;
import dev.tailrace.spi.source.Allowance;
import org.jspecify.annotations.Nullable;

/**
 * A server's events, across files whose last event a crash has torn. MySQL cuts such an event off when it starts again. MariaDB
 * leaves it, and stops sending there, although its transaction never committed.
 */
final class PastCrashes implements Events {
    private final ServerBinlog binlog;
    private final int maxEventBytes;
    private volatile Events current;
    private volatile boolean closed;
    private Allowance allowance = Allowance.UNSHARED;

    PastCrashes(ServerBinlog binlog, Events first, int maxEventBytes) {
        this.binlog = binlog;
        this.maxEventBytes = maxEventBytes;
        current = first;
    }

    @Override
    public @Nullable Event next(int waitMillis) {
        try {
            return current.next(waitMillis);
        } catch (ServerEvents.TornException e) {
            Place torn = current.end();
            String next = Place.sibling(torn.file(), Place.number(torn.file()) + 1);
            if (!binlog.files(next).contains(next) || !FileHead.of(binlog, next).atStart()) {
                throw Binlog.damaged(torn, "ends in the middle of an event");
            }
            current.close();
            current = binlog.send(Place.startOf(next), maxEventBytes);
            current.takeTurns(allowance);
            if (closed) {
                current.close();
            }
            return next(waitMillis);
        }
    }

    @Override
    public void takeTurns(Allowance allowance) {
        this.allowance = allowance;
        current.takeTurns(allowance);
    }

    @Override
    public Place start() {
        return current.start();
    }

    @Override
    public Place end() {
        return current.end();
    }

    @Override
    public @Nullable Event latest() {
        return current.latest();
    }

    @Override
    public @Nullable Event description() {
        return current.description();
    }

    @Override
    public boolean isReady() {
        return current.isReady();
    }

    @Override
    public void close() {
        closed = true;
        current.close();
    }
}
