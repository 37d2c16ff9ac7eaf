package dev.tailrace.appliance.alerts;

import dev.tailrace.api.AlertRoutes;
import dev.tailrace.api.Empty;
import dev.tailrace.api.alerts.Alert;
import dev.tailrace.api.alerts.AlertNotice;
import dev.tailrace.api.alerts.ChannelList;
import dev.tailrace.api.alerts.ChannelSpec;
import dev.tailrace.api.alerts.ChannelView;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.OperationsFault;
import dev.tailrace.appliance.http.Router;
import dev.tailrace.appliance.store.Sql;
import dev.tailrace.appliance.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets each notice to each channel at least once and in order. A notice is stored with its alert's change, so a restart loses none,
 * and a channel that fails holds up no other.
 */
public final class Deliveries implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(1);

    private final Store store;
    private final Channels channels;
    private final InstantSource clock;
    private final AtomicBoolean news = new AtomicBoolean(true);
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final Map<String, Setback> setbacks = new ConcurrentHashMap<>();
    private final ExecutorService couriers = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "alerts");
        thread.setDaemon(true);
        return thread;
    });

    private record Setback(Fault fault, Duration pause, Instant retryAt) {}

    private record Waiting(long line, Instant madeAt, AlertNotice notice, Channels.Channel channel) {}

    public Deliveries(Store store, Channels channels, InstantSource clock) {
        this.store = store;
        this.channels = channels;
        this.clock = clock;
    }

    public void bind(Router router) {
        router.bind(AlertRoutes.LIST_CHANNELS, call -> new ChannelList(store.read(this::views)));
        router.bind(
                AlertRoutes.SAVE_CHANNEL,
                call -> store.write(sql -> {
                    channels.save(sql, call.name(), call.body());
                    startAfresh(call.name());
                    return view(sql, channels.require(sql, call.name()));
                }));
        router.bindWaiting(AlertRoutes.TEST_CHANNEL, call -> {
            Courier courier =
                    store.read(sql -> channels.require(sql, call.name())).courier();
            return CompletableFuture.supplyAsync(
                    () -> {
                        courier.deliver(Notices.TEST);
                        startAfresh(call.name());
                        return new Empty();
                    },
                    couriers);
        });
        router.bindAction(
                AlertRoutes.REMOVE_CHANNEL,
                call -> store.change(sql -> {
                    sql.update(
                            "DELETE FROM channels WHERE name = ?",
                            channels.require(sql, call.name()).name());
                    startAfresh(call.name());
                }));
    }

    public List<ChannelView> views(Sql sql) {
        return channels.all(sql).stream().map(channel -> view(sql, channel)).toList();
    }

    void enqueue(Sql sql, Alert.Severity severity, AlertNotice notice) {
        for (Channels.Channel channel : channels.all(sql)) {
            if (severity.compareTo(channel.severity()) >= 0) {
                sql.update(
                        "INSERT INTO notices (channel, made_at, notice_json) VALUES (?, ?, ?)",
                        channel.name(),
                        clock.instant(),
                        Sql.json(notice));
                // Whoever sees this reads the store, and so waits for the commit.
                news.set(true);
            }
        }
    }

    /** Sends a courier to each channel that has something due. It does not wait, and costs nothing while none has. */
    public void dispatch() {
        if (!news.getAndSet(false)
                && setbacks.keySet().stream().noneMatch(name -> isDue(name) && !busy.contains(name))) {
            return;
        }
        List<String> waiting =
                store.read(sql -> sql.list("SELECT DISTINCT channel FROM notices", row -> row.text("channel")));
        setbacks.keySet().retainAll(waiting);
        for (String name : waiting) {
            if (isDue(name) && busy.add(name)) {
                couriers.execute(() -> drain(name));
            }
        }
    }

    private void drain(String name) {
        try {
            for (Optional<Waiting> next = first(name); next.isPresent(); next = first(name)) {
                send(next.get());
                setbacks.remove(name);
            }
        } catch (RuntimeException e) {
            if (!couriers.isShutdown()) {
                setBack(name, e);
            }
        } finally {
            busy.remove(name);
            news.set(true);
        }
    }

    private void send(Waiting waiting) {
        String name = waiting.channel().name();
        boolean stale = clock.instant().isAfter(waiting.madeAt().plus(GIVE_UP_AFTER));
        if (stale) {
            LOG.warn(
                    "Channel {} did not take this within a day: {}",
                    name,
                    waiting.notice().text());
        } else {
            waiting.channel().courier().deliver(waiting.notice());
        }
        store.change(sql -> {
            sql.update("DELETE FROM notices WHERE line = ?", waiting.line());
            sql.update("UPDATE channels SET delivered_at = ? WHERE name = ? AND NOT ?", clock.instant(), name, stale);
        });
    }

    private void setBack(String name, RuntimeException failure) {
        // An unforeseen message may quote the channel's secrets.
        Fault fault = failure instanceof FaultException known
                ? known.fault()
                : OperationsFault.DELIVERY_FAILED.fault(
                        "Sending met a " + failure.getClass().getName() + ".");
        Setback last = setbacks.get(name);
        if (last == null) {
            LOG.warn("Channel {}: {}", name, fault);
        }
        Duration pause = last == null
                ? FIRST_PAUSE
                : Collections.min(List.of(last.pause().multipliedBy(2), LONGEST_PAUSE));
        setbacks.put(name, new Setback(fault, pause, clock.instant().plus(pause)));
    }

    private void startAfresh(String name) {
        setbacks.remove(name);
        news.set(true);
    }

    private boolean isDue(String name) {
        Setback setback = setbacks.get(name);
        return setback == null || !clock.instant().isBefore(setback.retryAt());
    }

    private Optional<Waiting> first(String name) {
        return store.read(sql -> channels.find(sql, name)
                .flatMap(channel -> sql.first(
                        "SELECT * FROM notices WHERE channel = ? ORDER BY line LIMIT 1",
                        row -> new Waiting(
                                row.number("line"),
                                row.get("made_at", Instant.class),
                                row.json("notice_json", AlertNotice.class),
                                channel),
                        name)));
    }

    private ChannelView view(Sql sql, Channels.Channel channel) {
        ChannelSpec spec = channel.spec();
        Setback setback = setbacks.get(channel.name());
        return new ChannelView(
                channel.name(),
                spec != null && spec.mail() != null ? ChannelView.Kind.MAIL : ChannelView.Kind.WEBHOOK,
                spec == null ? "(damaged)" : channel.courier().destination(),
                channel.severity(),
                sql.first("SELECT COUNT(*) AS n FROM notices WHERE channel = ?", row -> row.number("n"), channel.name())
                        .orElseThrow(),
                channel.deliveredAt(),
                setback == null ? null : setback.fault());
    }

    @Override
    public void close() {
        couriers.shutdownNow();
    }
}
