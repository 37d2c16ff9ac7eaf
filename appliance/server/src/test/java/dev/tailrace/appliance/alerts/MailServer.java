package dev.tailrace.appliance.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.alerts.ChannelSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** As much of SMTP as one mail takes, on loopback. It writes down every line that it is sent, and whether TLS covered it. */
final class MailServer implements AutoCloseable {
    final List<String> clear = new CopyOnWriteArrayList<>();
    final List<String> encrypted = new CopyOnWriteArrayList<>();

    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final SSLContext tls;
    private final ChannelSpec.Encryption offered;

    MailServer(SSLContext tls, ChannelSpec.Encryption offered) throws IOException {
        this.tls = tls;
        this.offered = offered;
        Thread thread = new Thread(this::serve, "mail-server");
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void serve() {
        while (!listener.isClosed()) {
            try (Socket plain = listener.accept()) {
                Socket socket = offered == ChannelSpec.Encryption.TLS ? secure(plain) : plain;
                say(socket, "220 ready");
                converse(socket);
            } catch (IOException e) {
                // The client has hung up, or the test has ended.
            }
        }
    }

    private void converse(Socket socket) throws IOException {
        var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        boolean secure = socket instanceof SSLSocket;
        boolean inData = false;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            (secure ? encrypted : clear).add(line);
            if (inData) {
                inData = !line.equals(".");
                if (!inData) {
                    say(socket, "250 taken");
                }
            } else if (line.startsWith("EHLO")) {
                say(
                        socket,
                        "250-hello\r\n250 "
                                + (!secure && offered == ChannelSpec.Encryption.STARTTLS ? "STARTTLS" : "AUTH PLAIN"));
            } else if (line.equals("STARTTLS")) {
                say(socket, "220 go on");
                converse(secure(socket));
                return;
            } else if (line.startsWith("AUTH PLAIN ")) {
                say(
                        socket,
                        new String(Base64.getDecoder().decode(line.substring(11)), UTF_8).endsWith("\0right")
                                ? "235 welcome"
                                : "535 no");
            } else {
                inData = line.equals("DATA");
                say(socket, inData ? "354 go on" : line.equals("QUIT") ? "221 bye" : "250 ok");
            }
        }
    }

    private Socket secure(Socket plain) throws IOException {
        return tls.getSocketFactory().createSocket(plain, null, true);
    }

    private static void say(Socket socket, String line) throws IOException {
        socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
