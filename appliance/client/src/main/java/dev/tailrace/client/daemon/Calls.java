package dev.tailrace.client.daemon;

import dev.tailrace.api.Route;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.client.enrolment.Member;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;

/** The calls that an agent or a broker makes over and over, each on a thread of its own, until it is revoked. */
public final class Calls implements AutoCloseable {
    private static final Duration APPROVAL_INTERVAL = Duration.ofMillis(500);

    private final Contact contact;
    private final UnaryOperator<Duration> shortened;
    private final List<Thread> threads = new ArrayList<>();
    private final CompletableFuture<Fault> revocation = new CompletableFuture<>();

    public Calls(Contact contact) {
        this(contact, UnaryOperator.identity());
    }

    /** For a member whose silence has a price, {@code shortened} has the last word on each pause after a failure. */
    public Calls(Contact contact, UnaryOperator<Duration> shortened) {
        this.contact = contact;
        this.shortened = shortened;
    }

    /** Starts calling. After a call the thread sleeps for the interval, or longer when it failed, unless the alarm rings. */
    public void repeat(Route<?, ?> route, Runnable call, Duration interval, Alarm alarm) {
        Thread thread = new Thread(
                () -> {
                    try {
                        loop(route, call, interval, alarm);
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    } catch (RuntimeException | Error e) {
                        revocation.completeExceptionally(e);
                    }
                },
                route.id());
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
    }

    /** Returns the appliance's refusal. */
    public Fault awaitRevocation() throws InterruptedException {
        try {
            return revocation.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("A thread that calls the appliance died", e.getCause());
        }
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
    }

    private void loop(Route<?, ?> route, Runnable call, Duration interval, Alarm alarm) throws InterruptedException {
        Member member = contact.member();
        Backoff backoff = new Backoff();
        while (true) {
            Duration pause = interval;
            try {
                call.run();
                contact.succeeded(route);
                backoff.reset();
            } catch (FaultException e) {
                Fault fault = e.fault();
                if (Thread.interrupted() || fault.is(member.revoked())) {
                    revocation.complete(fault);
                    return;
                }
                contact.failed(route, fault);
                pause = fault.is(member.notApproved()) ? APPROVAL_INTERVAL : shortened.apply(backoff.next());
            } catch (OutOfMemoryError e) {
                // Whatever took the heap fails by itself, and gives it back.
                pause = shortened.apply(backoff.next());
            }
            alarm.sleep(pause);
        }
    }
}
