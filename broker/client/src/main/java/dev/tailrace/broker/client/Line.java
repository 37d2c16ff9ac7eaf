package dev.tailrace.broker.client;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.brokers.BrokerAddress;
import dev.tailrace.api.brokers.BrokerLink;
import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.broker.protocol.Rebuff;
import dev.tailrace.broker.protocol.Tls;
import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.client.enrolment.Host;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** One connection to a broker. One thread uses it, and any may close it. */
final class Line implements AutoCloseable {
    private final BrokerLink.Pinned broker;
    private final Duration silence;
    private final Consumer<Line> onClose;
    private final Socket plain = new Socket(Proxy.NO_PROXY);
    private String from = "";
    private @Nullable Streams streams;

    private record Streams(DataInputStream in, DataOutputStream out) {}

    /** Some requests, and the reading of their answers. */
    interface Exchange<T> {
        T run(DataInputStream in, DataOutputStream out) throws IOException;
    }

    Line(BrokerLink.Pinned broker, Duration silence, Consumer<Line> onClose) {
        this.broker = broker;
        this.silence = silence;
        this.onClose = onClose;
    }

    /** Returns once the broker has admitted the agent. */
    void connect(Tls tls) {
        int limit = Math.toIntExact(silence.toMillis());
        try {
            BrokerAddress address = BrokerAddress.parse(broker.address()).orElseThrow(UnknownHostException::new);
            plain.connect(new InetSocketAddress(address.host(), address.port()), limit);
            from = Host.spell(plain.getLocalAddress());
            plain.setSoTimeout(limit);
            SSLSocket socket = tls.handshake(plain, true);
            streams = new Streams(
                    new DataInputStream(socket.getInputStream()),
                    new DataOutputStream(new BufferedOutputStream(socket.getOutputStream())));
        } catch (IOException e) {
            throw failure(e);
        }
        exchange((in, out) -> {
            Wire.require(in.readUnsignedByte() == Wire.VERSION && Wire.readAnswer(in) == Wire.OK);
            return true;
        });
    }

    /** Any fault ends the connection, on which answers may still be under way. */
    <T> T exchange(Exchange<T> exchange) {
        Streams open = requireNonNull(streams);
        try {
            return exchange.run(open.in(), open.out());
        } catch (IOException e) {
            throw failure(e);
        } catch (FaultException e) {
            close();
            Fault said = e.fault();
            throw new FaultException(
                    new Fault(said.code(), "Broker " + broker.name() + ": " + said.message(), said.remedy()));
        }
    }

    @Override
    public void close() {
        onClose.accept(this);
        try {
            plain.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FaultException failure(IOException e) {

        close();
        String who = "Broker " + broker.name() + " at " + broker.address();
        if (Rebuff.ADDRESS_NOT_ALLOWED.caused(e)) {
            return BrokerFault.BROKER_REFUSED_ADDRESS.exception(who + " does not allow this agent's address, which is "
                    + from + " unless it is translated on the way.");
        }
        if (Rebuff.BUSY.caused(e)) {
            return BrokerFault.BROKER_BUSY.exception(who + " takes no more connections.");
        }
        if (e.getCause() instanceof CertificateException other) {
            return BrokerFault.BROKER_UNTRUSTED.exception(who + " should have the fingerprint " + broker.fingerprint()
                    + ", and what answers has " + other.getMessage() + ".");
        }
        if (e instanceof ProtocolException || e instanceof UTFDataFormatException) {
            return BrokerFault.BROKER_PROTOCOL_MISMATCH.exception(
                    who + " does not speak version " + Wire.VERSION + " of the protocol.");
        }
        return BrokerFault.BROKER_UNREACHABLE.exception(who + " " + whatHappened(e) + ".");
    }

    private String whatHappened(IOException e) {
        if (e instanceof UnknownHostException) {
            return "has a name that this agent cannot resolve";
        }
        if (e instanceof SocketTimeoutException || e.getCause() instanceof SocketTimeoutException) {
            return "did not answer within " + silence.toSeconds() + " seconds";
        }
        if (e instanceof EOFException) {
            return "closed the connection";
        }
        String what = e instanceof SSLHandshakeException
                ? "did not finish the TLS handshake"
                : streams == null ? "cannot be reached" : "was cut off";
        return what + " (" + e.getMessage() + ")";
    }
}
