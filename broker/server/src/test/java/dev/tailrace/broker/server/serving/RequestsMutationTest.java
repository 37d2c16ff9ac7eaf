package dev.tailrace.broker.server.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.broker.protocol.Wire;
import dev.tailrace.broker.server.files.AllowedFolders;
import dev.tailrace.broker.server.files.AuditLog;
import dev.tailrace.mutation.Mutations;
import dev.tailrace.mutation.Playback;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestsMutationTest {
    private static final int MOST_ANSWERS = 8;

    private final ByteArrayOutputStream answers = new ByteArrayOutputStream();
    private Path logs;
    private AllowedFolders folders;
    private AuditLog audit;

    @BeforeEach
    void makeLog(@TempDir Path root) throws IOException {
        logs = Files.createDirectory(root.resolve("logs"));
        // More than is ever read, so that no read waits at its end.
        Files.write(logs.resolve("log"), new byte[2 * MOST_ANSWERS * Wire.CHUNK_BYTES]);
        folders = new AllowedFolders(List.of(logs.toString()));
        audit = new AuditLog(root);
    }

    /** The one exception is for an agent that hangs up, which leaves nobody to tell. */
    @Test
    void aRequestIsAnsweredOrRefused() throws IOException {
        ByteArrayOutputStream requests = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(requests);
        out.writeByte(Wire.LIST);
        out.writeUTF(logs.toString());
        out.writeByte(Wire.OPEN);
        out.writeUTF(logs.toString());
        out.writeUTF("log");
        out.writeLong(4);
        out.writeByte(Wire.READ);
        out.writeInt(0);

        Mutations.of(requests.toByteArray())
                .times(500)
                .declaring(EOFException.class)
                .allocating(16 << 20)
                .feed(this::serve);
    }

    @Test
    void whatIsNoRequestGetsAFaultAndEndsTheSession() throws IOException {
        serve(new byte[] {'?', '?'});

        DataInputStream in = new DataInputStream(new ByteArrayInputStream(answers.toByteArray()));
        assertThat(in.readNBytes(2)).containsExactly(Wire.VERSION, Wire.OK);
        assertThatThrownBy(() -> Wire.readAnswer(in)).hasMessageEndingWith("[BROKER_PROTOCOL_MISMATCH]");
        assertThat(in.read()).isNegative();
    }

    private void serve(byte[] requests) throws IOException {
        answers.reset();
        Socket agent = new Playback(requests) {
            @Override
            public OutputStream getOutputStream() {
                return new FilterOutputStream(answers) {
                    private int count;

                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        answers.write(bytes, offset, length);
                    }

                    @Override
                    public void flush() throws EOFException {
                        if (++count > MOST_ANSWERS) {
                            throw new EOFException();
                        }
                    }
                };
            }
        };
        try (Session session = new Session(agent, folders, audit)) {
            session.serve("edge");
        }
    }
}
