package dev.tailrace.sqlserver.standin.tds;

import dev.tailrace.client.Certificates;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.network.ServerCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Speaks enough of SQL Server's protocol, on loopback, for Microsoft's own driver. */
public final class TdsServer implements AutoCloseable {
    private final ServerSocket listener;
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();

    /** With no certificate, it offers no TLS. */
    public TdsServer(Backend.Door door, ServerCertificate certificate) {
        try {
            SSLContext tls = certificate == null ? null : tls(certificate);
            listener = new ServerSocket(0, 128, InetAddress.getAllByName(Machine.LOOPBACK)[0]);
            start(() -> accept(door, tls));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() {
        try {
            listener.close();
            for (Socket client : clients) {
                client.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(Backend.Door door, SSLContext tls) {
        try {
            while (true) {
                Socket client = listener.accept();
                clients.add(client);
                start(() -> serve(client, door, tls));
            }
        } catch (IOException closed) {
            // That is how it ends.
        }
    }

    private void serve(Socket client, Backend.Door door, SSLContext tls) {
        try (client) {
            new Conversation(client).hold(door, tls);
        } catch (IOException hungUp) {
            // That is how it ends.
        } finally {
            clients.remove(client);
        }
    }

    private static void start(Runnable work) {
        Thread thread = new Thread(work, "stand-in");
        thread.setDaemon(true);
        thread.start();
    }

    private static SSLContext tls(ServerCertificate certificate) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        X509Certificate[] chain = {Certificates.fromPem(certificate.certificate(), "the test")};
        store.setKeyEntry("server", certificate.privateKey(), new char[0], chain);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
