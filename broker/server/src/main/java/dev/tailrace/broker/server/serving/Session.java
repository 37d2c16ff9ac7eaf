package dev.tailrace.broker.server.serving;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.broker.server.files.AllowedFolders;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.broker.server.files.Folder;
import dev.tailrace.broker.server.files.FollowedFile;
import dev.tailrace.client.enrolment.Host;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one connection, once its agent is admitted. */
final class Session implements AutoCloseable {
    private static final int DATA_HEADER_BYTES = 1 + Integer.BYTES;

    private final AllowedFolders folders;
    private final AuditLog audit;
    private final String address;
    private final DataInputStream in;
    private final DataOutputStream out;
    private @Nullable FollowedFile file;
    private ByteBuffer chunk = ByteBuffer.allocate(0);

    Session(Socket socket, AllowedFolders folders, AuditLog audit) throws IOException {
        this.folders = folders;
        this.audit = audit;
        address = Host.spell(socket.getInetAddress());
        in = new DataInputStream(socket.getInputStream());
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    void refuse(Fault why) throws IOException {
        out.writeByte(Wire.VERSION);
        Wire.writeFault(out, why);
        out.flush();
    }

    /** Returns when the agent hangs up. A fault does not end it: closing on unread requests could lose the fault. */
    void serve(String agent) throws IOException {
        out.writeByte(Wire.VERSION);
        out.writeByte(Wire.OK);
        out.flush();
        for (int request = in.read(); request >= 0; request = in.read()) {
            try {
                switch (request) {
                    case Wire.LIST -> list(agent, in.readUTF());
                    case Wire.OPEN -> open(agent, in.readUTF(), in.readUTF(), in.readLong());
                    case Wire.READ -> read(in.readInt());
                    case Wire.PEEK -> peek(in.readLong(), in.readInt());
                    default -> Wire.require(false);
                }
            } catch (FaultException e) {
                Wire.writeFault(out, e.fault());
            } catch (ProtocolException | UTFDataFormatException e) {
                Wire.writeFault(out, BrokerFault.BROKER_PROTOCOL_MISMATCH.fault("A request is not of the protocol."));
                out.flush();
                // There is no telling where the next request begins.
                return;
            }
            out.flush();
        }
    }

    private void list(String agent, String path) throws IOException {
        Wire.require(path.length() <= Wire.MAX_TEXT);
        try (Folder folder = folders.enter(path)) {
            folder.list((name, bytes) -> {
                out.writeByte(Wire.ENTRY);
                out.writeUTF(name);
                out.writeLong(bytes);
            });
        } catch (FaultException e) {
            audit.record(
                    new AuditLog.Request(agent, address, path, null, null),
                    e.fault().code());
            throw e;
        }
        out.writeByte(Wire.OK);
    }

    private void open(String agent, String path, String name, long offset) throws IOException {
        Wire.require(file == null && path.length() + name.length() <= Wire.MAX_TEXT);
        AuditLog.Request request = new AuditLog.Request(agent, address, path, name, offset);
        try (Folder folder = folders.enter(path)) {
            file = folder.open(name, offset);
            audit.record(request, "opened");
        } catch (FaultException e) {
            close();
            audit.record(request, e.fault().code());
            throw e;
        }
        chunk = ByteBuffer.allocate(DATA_HEADER_BYTES + Wire.CHUNK_BYTES);
        out.writeByte(Wire.OK);
    }

    private void read(int waitMillis) throws IOException {
        Wire.require(file != null && waitMillis >= 0 && waitMillis <= Wire.MAX_WAIT_MILLIS);
        send(requireNonNull(file).read(chunk.clear().position(DATA_HEADER_BYTES), waitMillis));
    }

    private void peek(long offset, int length) throws IOException {
        Wire.require(file != null && offset >= 0 && length >= 0 && length <= Wire.CHUNK_BYTES);
        send(requireNonNull(file)
                .peek(offset, chunk.clear().position(DATA_HEADER_BYTES).limit(DATA_HEADER_BYTES + length)));
    }

    private void send(int count) throws IOException {
        chunk.put(0, (byte) Wire.DATA).putInt(1, count);
        out.write(chunk.array(), chunk.arrayOffset(), DATA_HEADER_BYTES + count);
    }

    @Override
    public void close() throws IOException {
        FollowedFile open = file;
        file = null;
        if (open != null) {
            open.close();
        }
    }
}
