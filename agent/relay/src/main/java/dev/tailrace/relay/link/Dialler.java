package dev.tailrace.relay.link;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.client.Credentials;
import dev.tailrace.client.daemon.Backoff;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import java.net.InetAddress;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a link to one apply agent, on a thread of its own, and dials again whenever it ends. */
public final class Dialler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Dialler.class);

    private final Credentials credentials;
    private final RelayPeer peer;
    private final Supplier<Consumer<Channel>> servers;
    private final Crew crew = new Crew("relay", Scheduler.SYSTEM);
    private volatile @Nullable Dial dial;
    private volatile @Nullable Fault fault;

    /**
     * Begins at once.
     *
     * @param servers gives, for each link, what takes the channels that the apply agent opens
     */
    public Dialler(Credentials credentials, RelayPeer peer, Supplier<Consumer<Channel>> servers) {
        this.credentials = credentials;
        this.peer = peer;
        this.servers = servers;
        fault = RelayFault.RELAY_LINK_DOWN.fault(
                "Agent " + peer.name() + " is being dialled at " + peer.address() + ".");
        crew.start("dial", this::run);
    }

    /** Why there is no link, or null while there is one. */
    public @Nullable Fault fault() {
        return fault;
    }

    @Override
    public void close() {
        crew.stop();
        Dial current = dial;
        if (current != null) {
            current.close();
        }
    }

    private void run() {
        Backoff backoff = new Backoff();
        String logged = "";
        do {
            Fault why;
            try (Dial current = new Dial(credentials, peer, InetAddress::getAllByName)) {
                dial = current;
                if (crew.isStopping()) {
                    return;
                }
                Link link = current.connect(Greeting.WORK);
                LOG.info("Linked to agent {} at {}", peer.name(), peer.address());
                fault = null;
                logged = "";
                backoff = new Backoff();
                why = link.run(servers.get());
            } catch (RuntimeException | OutOfMemoryError e) {
                why = Crew.faultOf(e);
            }
            fault = why;
            if (!why.code().equals(logged) && !crew.isStopping()) {
                LOG.warn("{}", why);
                logged = why.code();
            }
        } while (crew.rest(backoff.next().toMillis()));
    }
}
