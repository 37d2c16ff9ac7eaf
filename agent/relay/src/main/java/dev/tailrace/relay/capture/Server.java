package dev.tailrace.relay.capture;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.relay.RelayPeer;
import dev.tailrace.engine.threads.Crew;
import dev.tailrace.engine.threads.Scheduler;
import dev.tailrace.relay.calls.Call;
import dev.tailrace.relay.calls.Exchange;
import dev.tailrace.relay.calls.Introduction;
import dev.tailrace.relay.link.Channel;
import dev.tailrace.relay.link.LinkDown;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Answers the channels of one link, each on a thread of its own. */
final class Server implements Consumer<Channel> {
    private final Outposts outposts;
    private final RelayPeer peer;
    private final Map<Integer, ServedSession> sessions = new ConcurrentHashMap<>();

    Server(Outposts outposts, RelayPeer peer) {
        this.outposts = outposts;
        this.peer = peer;
    }

    @Override
    public void accept(Channel channel) {
        Scheduler.SYSTEM.start("relay-call", () -> {
            try (Exchange exchange = new Exchange(channel, statements -> {})) {
                serve(exchange);
            } catch (LinkDown e) {
                // Nobody is waiting for the answer.
            }
        });
    }

    private void serve(Exchange exchange) {
        Exchange.Opener opener = exchange.opener();
        ServedSession session = opener instanceof Exchange.Opener.Called called ? sessions.get(called.session()) : null;
        try {
            if (opener instanceof Exchange.Opener.Introduced introduced) {
                keep(introduced.introduction(), exchange);
            } else if (session != null && session.isWanted()) {
                exchange.channel().countIn(session.meter());
                session.track(exchange.channel());
                exchange.sendAnswer(
                        ((Exchange.Opener.Called) opener).call().answer(session, exchange), session.takeStatements());
            } else {
                throw ServedSession.ended();
            }
        } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
            // What a session's end does to its calls says nothing of the source.
            Fault fault = session != null && !session.isWanted()
                    ? ServedSession.ended().fault()
                    : Crew.faultOf(e);
            exchange.sendFault(fault, session == null ? 0 : session.takeStatements());
        } finally {
            if (session != null) {
                session.untrack(exchange.channel());
            }
        }
    }

    /** Keeps a session until its channel ends. */
    private void keep(Introduction introduction, Exchange exchange) {
        Channel channel = exchange.channel();
        try (ServedSession session =
                outposts.await(introduction.pipelineId()).admit(peer.fingerprint(), introduction)) {
            sessions.put(channel.id(), session);
            session.track(channel);
            exchange.sendAnswer(new Call.Done(), 0);
            channel.await(Long.MAX_VALUE);
        } finally {
            sessions.remove(channel.id());
        }
    }
}
