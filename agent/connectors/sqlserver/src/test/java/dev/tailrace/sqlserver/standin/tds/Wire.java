package dev.tailrace.sqlserver.standin.tds;

import dev.tailrace.spi.changes.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** The packets of one connection, as [MS-TDS] has them. A message is the payloads of packets up to one that is marked as the last. */
final class Wire {
    static final int BATCH = 1;
    static final int CALL = 3;
    static final int REPLY = 4;
    static final int ATTENTION = 6;
    static final int BULK = 7;
    static final int PRELOGIN = 0x12;

    private static final int HEADER_BYTES = 8;

    record Message(int type, ByteBuffer body) {}

    private final Socket socket;
    private DataInputStream in;
    private OutputStream out;
    private int packetBytes = 4096;

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
        out = socket.getOutputStream();
    }

    void packetBytes(int bytes) {
        packetBytes = bytes;
    }

    Message read() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] header = new byte[HEADER_BYTES];
        do {
            in.readFully(header);
            body.write(in.readNBytes(Bytes.getShort(header, 2) - HEADER_BYTES));
        } while ((header[1] & 1) == 0);
        return new Message(header[0], ByteBuffer.wrap(body.toByteArray()).order(ByteOrder.LITTLE_ENDIAN));
    }

    void write(int type, byte[] body) throws IOException {
        int at = 0;
        do {
            int length = Math.min(body.length - at, packetBytes - HEADER_BYTES);
            out.write(ByteBuffer.allocate(HEADER_BYTES + length)
                    .put((byte) type)
                    .put((byte) (at + length == body.length ? 1 : 0))
                    .putShort((short) (HEADER_BYTES + length))
                    .putInt(0x00330100)
                    .put(body, at, length)
                    .array());
            at += length;
        } while (at < body.length);
    }

    /** The handshake travels inside packets, and from then on the packets travel inside TLS. */
    void secure(SSLContext tls) throws IOException {
        Envelope envelope = new Envelope();
        SSLSocket secured = (SSLSocket) tls.getSocketFactory().createSocket(envelope, null, false);
        secured.setEnabledProtocols(new String[] {"TLSv1.2"});
        secured.startHandshake();
        envelope.sendGathered();
        envelope.shaking = false;
        in = new DataInputStream(secured.getInputStream());
        out = secured.getOutputStream();
    }

    /** The socket as TLS sees it. */
    private final class Envelope extends Socket {
        private final ByteArrayOutputStream gathered = new ByteArrayOutputStream();
        private ByteBuffer received = ByteBuffer.allocate(0);
        private boolean shaking = true;

        @Override
        public boolean isConnected() {
            return true;
        }

        @Override
        public InetAddress getInetAddress() {
            return socket.getInetAddress();
        }

        @Override
        public InputStream getInputStream() {
            return new InputStream() {
                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    if (!shaking) {
                        return socket.getInputStream().read(bytes, offset, length);
                    }
                    if (!received.hasRemaining()) {
                        sendGathered();
                        received = Wire.this.read().body();
                    }
                    int count = Math.min(length, received.remaining());
                    received.get(bytes, offset, count);
                    return count;
                }
            };
        }

        @Override
        public OutputStream getOutputStream() {
            return new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    (shaking ? gathered : socket.getOutputStream()).write(bytes, offset, length);
                }
            };
        }

        void sendGathered() throws IOException {
            if (gathered.size() > 0) {
                Wire.this.write(PRELOGIN, gathered.toByteArray());
                gathered.reset();
            }
        }
    }
}
