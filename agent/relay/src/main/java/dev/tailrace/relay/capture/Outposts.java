package dev.tailrace.relay.capture;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.RelayFault;
import dev.tailrace.api.relay.RelayDuty;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.api.relay.RelayProgress;
import dev.tailrace.client.Credentials;
import dev.tailrace.engine.Engine;
import dev.tailrace.engine.pipelines.Pipeline;
import dev.tailrace.engine.pipelines.Surroundings;
import dev.tailrace.engine.standby.Lease;
import dev.tailrace.relay.link.Dialler;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes an agent's relay duties so: an outpost for each, and a link to each apply agent among them. */
public final class Outposts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Outposts.class);
    private static final Pattern PIPELINE_ID = Pattern.compile("[0-9a-f]{16}");

    private final Surroundings surroundings;
    private final Lease lease;
    private final Path folder;
    private final Credentials credentials;
    private final Map<RelayPeer, Dialler> diallers = new ConcurrentHashMap<>();

    // Guarded by this, which is notified whenever they change.
    private final Map<String, Outpost> outposts = new LinkedHashMap<>();
    private final Map<String, Outpost> leaving = new HashMap<>();
    private List<RelayDuty> duties = List.of();
    private boolean closed;

    /**
     * An agent with no duties yet.
     *
     * @param engine the agent's own, whose memory and lease it shares
     * @param folder holds a folder for each duty, and nothing else
     */
    public Outposts(Engine engine, Path folder, Credentials credentials) {
        surroundings = engine.surroundings();
        lease = engine.lease();
        this.folder = folder;
        this.credentials = credentials;
        lease.follow(this::follow);
    }

    /**
     * Takes the whole list of duties, from one thread at a time, and does not wait for any database. One that has left it loses its files here.
     *
     * @param elsewhere the ids of pipelines that still exist. Any other that has left loses its hold on the source too
     */
    public void assign(List<RelayDuty> latest, Set<String> elsewhere) {
        take(latest, elsewhere);
        sweep();
    }

    private synchronized void take(List<RelayDuty> latest, Set<String> elsewhere) {
        if (closed) {
            return;
        }
        duties = latest.stream()
                .filter(duty -> PIPELINE_ID.matcher(duty.pipeline().id()).matches())
                .toList();
        leaving.values().removeIf(Outpost::hasEnded);
        Set<String> gone = new HashSet<>(outposts.keySet());
        duties.forEach(duty -> gone.remove(duty.pipeline().id()));
        for (String id : gone) {
            Outpost outpost = requireNonNull(outposts.remove(id));
            outpost.end(elsewhere.contains(id) ? Pipeline.Exit.MOVED : Pipeline.Exit.DELETED);
            leaving.put(id, outpost);
        }
        follow();
    }

    /** By the pipeline's id. */
    public synchronized Map<String, RelayProgress> progress() {
        Map<String, RelayProgress> all = new LinkedHashMap<>();
        outposts.forEach((id, outpost) -> all.put(id, outpost.progress()));
        return all;
    }

    /** Halts every duty and waits for that. Their holds and spools stay. */
    @Override
    public void close() {
        List<Outpost> all;
        synchronized (this) {
            closed = true;
            all = Stream.concat(outposts.values().stream(), leaving.values().stream())
                    .toList();
            notifyAll();
        }
        diallers.values().forEach(Dialler::close);
        all.forEach(outpost -> outpost.end(Pipeline.Exit.HALTED));
        all.forEach(Outpost::awaitEnd);
    }

    /** The apply agent may hear of a new pipeline a moment sooner. */
    synchronized Outpost await(String pipelineId) {
        surroundings.scheduler().waitUntil(this, () -> outposts.containsKey(pipelineId) || closed, Outpost.NEWS_MILLIS);
        Outpost outpost = outposts.get(pipelineId);
        if (outpost == null) {
            throw notServed();
        }
        return outpost;
    }

    static FaultException notServed() {
        return RelayFault.RELAY_EPOCH_REFUSED.exception(
                "The capture agent has not been told to read this pipeline's source for this agent.",
                "Check that both agents reach the appliance.");
    }

    private synchronized void follow() {
        if (closed) {
            return;
        }
        for (RelayDuty duty : duties) {
            outposts.computeIfAbsent(duty.pipeline().id(), id -> {
                        Outpost outpost = new Outpost(duty, surroundings, lease, folder.resolve(id), this::linkFault);
                        outpost.start(leaving.remove(id));
                        return outpost;
                    })
                    .assign(duty);
        }
        Set<RelayPeer> peers = !lease.isHeld()
                ? Set.of()
                : duties.stream().map(RelayDuty::peer).filter(Objects::nonNull).collect(Collectors.toSet());
        for (RelayPeer peer : Set.copyOf(diallers.keySet())) {
            if (!peers.contains(peer)) {
                requireNonNull(diallers.remove(peer)).close();
            }
        }
        peers.forEach(peer ->
                diallers.computeIfAbsent(peer, any -> new Dialler(credentials, peer, () -> new Server(this, peer))));
        notifyAll();
    }

    /** Deletes what is left of duties that ended while the agent did not run, or that it no longer remembers. */
    private void sweep() {
        try {
            for (String name : surroundings.disk().list(folder)) {
                if (PIPELINE_ID.matcher(name).matches() && !isInUse(name)) {
                    new OutpostFolder(surroundings, folder.resolve(name)).deleteAll();
                }
            }
        } catch (IOException | FaultException e) {
            LOG.warn("The files of a relay duty that has ended remain in {}: {}", folder, e.getMessage());
        }
    }

    private synchronized boolean isInUse(String id) {
        return closed || outposts.containsKey(id) || leaving.containsKey(id);
    }

    private @Nullable Fault linkFault(RelayDuty duty) {
        RelayPeer peer = duty.peer();
        if (peer == null) {
            return RelayFault.RELAY_ADDRESS_MISSING.fault(
                    "Agent " + duty.pipeline().spec().agent() + " has no relay address, or is not approved.");
        }
        Dialler dialler = diallers.get(peer);
        return dialler == null ? lease.lack() : dialler.fault();
    }
}
