package dev.tailrace.sqlserver.standin.tds;

import java.util.ArrayList;
import java.nio.ByteBuffer;
import java.io.IOException;
import java.util.List;
import javax.net.ssl.SSLContext;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** One client, from its login until it hangs up. */
final class Conversation {
    private static final int ENCRYPT_ON = 1;
    private static final int ENCRYPT_NOT_SUPPORTED = 2;
    private static final int EXECUTE_SQL = 10;

    private final Wire wire;

    Conversation(Socket socket) throws IOException {
        wire = new Wire(socket);
    }

    /** With no {@code tls}, it does not offer any. */
    void hold(Backend.Door door, SSLContext tls) throws IOException {
        wire.read();
        // The offsets and lengths of a version and of the choice of encryption, and then those.
        wire.write(Wire.REPLY, new byte[] {0, 0, 11, 0, 6, 1, 0, 17, 0, 1, -1, 16, 0, 16, 0, 0, 0, (byte) (tls == null ? ENCRYPT_NOT_SUPPORTED : ENCRYPT_ON)});
        if (tls != null) {
            wire.secure(tls);
        }
        ByteBuffer login = wire.read().body();
        String database = text(field(login, 68));
        try (Backend backend = door.logIn(text(field(login, 40)), text(unscrambled(field(login, 44))), database)) {
            wire.write(Wire.REPLY, new Tokens().loggedIn(database, login.getInt(8)).done(Tokens.DONE, 0).bytes());
            wire.packetBytes(login.getInt(8));
            while (true) {
                wire.write(Wire.REPLY, answer(wire.read(), backend).bytes());
            }
        } catch (ServerException e) {
            wire.write(Wire.REPLY, new Tokens().error(e).done(Tokens.DONE, Tokens.FAILED).bytes());
        }
    }

    private static Tokens answer(Wire.Message request, Backend backend) {
        if (request.type() == Wire.ATTENTION) {
            return new Tokens().done(Tokens.DONE, Tokens.ATTENDED);
        }
        ByteBuffer in = request.body();
        Tokens reply = new Tokens();
        try {
            in.position(in.getInt());
            if (request.type() == Wire.BATCH) {
                List<Answer> answers = backend.run(text(WireTypes.take(in, in.remaining())), List.of());
                for (int index = 0; index < answers.size(); index++) {
                    reply.answer(answers.get(index), Tokens.DONE, index + 1 < answers.size() ? Tokens.MORE : 0);
                }
                return reply;
            }
            List<Object> arguments = call(request);
            backend.run((String) arguments.get(0), arguments.subList(Math.min(2, arguments.size()), arguments.size()))
                    .forEach(answer -> reply.answer(answer, Tokens.DONE_IN_CALL, Tokens.MORE));
            return reply.done(Tokens.DONE_OF_CALL, 0);
        } catch (ServerException e) {
            return reply.error(e).done(request.type() == Wire.CALL ? Tokens.DONE_OF_CALL : Tokens.DONE, Tokens.FAILED);
        }
    }

    /** The arguments of {@code sp_executesql}: a statement, the declaration of its parameters, and their values. */
    private static List<Object> call(Wire.Message request) {
        ByteBuffer in = request.body();
        if (request.type() != Wire.CALL || in.getShort() != -1 || in.getShort() != EXECUTE_SQL) {
            throw new ServerException(4002, "The stand-in takes only batches and sp_executesql");
        }
        in.getShort();
        List<Object> arguments = new ArrayList<>();
        while (in.hasRemaining()) {
            WireTypes.take(in, 2 * in.get() + 1);
            arguments.add(WireTypes.parameter(in));
        }
        return arguments;
    }

    private static byte[] field(ByteBuffer login, int at) {
        return WireTypes.take(login.duplicate().position(login.getShort(at)), 2 * login.getShort(at + 2));
    }

    private static byte[] unscrambled(byte[] password) {
        for (int at = 0; at < password.length; at++) {
            int bits = (password[at] ^ 0xA5) & 0xFF;
            password[at] = (byte) (bits << 4 | bits >> 4);
        }
        return password;
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_16LE);
    }
}
