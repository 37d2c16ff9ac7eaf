package dev.tailrace.broker.client;

import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.client.Credentials;
import dev.tailrace.spi.source.LogFiles;
import java.time.Duration;

/** Reaches brokers as one agent. */
public final class BrokerDialer {
    /** Several heartbeats. */
    private static final Duration SILENCE = Duration.ofSeconds(6);

    private final Credentials credentials;
    private final Duration silence;

    public BrokerDialer(Credentials credentials) {
        this(credentials, SILENCE);
    }

    /** A broker that owes an answer, and says nothing for as long as {@code silence}, counts as gone. */
    public BrokerDialer(Credentials credentials, Duration silence) {
        this.credentials = credentials;
        this.silence = silence;
    }

    /** Does not connect yet. */
    public LogFiles files(BrokerLink.Pinned broker) {
        return new BrokerFiles(broker, new Tls(credentials, broker.fingerprint()::equals), silence);
    }
}
