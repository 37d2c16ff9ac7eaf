package dev.tailrace.sqlserver.standin.tds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.sqlserver.Le;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import javax.net.ssl.SSLContext;

/** One client, from its login until it hangs up. */
final class Conversation {
    static final int BY_TOKEN = 2;
    static final int ALWAYS_ENCRYPTED = 4;

    private static final int ENCRYPTED_PARAMETER = 8;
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
        wire.write(Wire.REPLY, new byte[] {
            0,
            0,
            11,
            0,
            6,
            1,
            0,
            17,
            0,
            1,
            -1,
            16,
            0,
            16,
            0,
            0,
            0,
            (byte) (tls == null ? ENCRYPT_NOT_SUPPORTED : ENCRYPT_ON)
        });
        if (tls != null) {
            wire.secure(tls);
        }
        ByteBuffer login = wire.read().body();
        String database = text(field(login, 68));
        Map<Integer, byte[]> features = features(login);
        byte[] token = features.get(BY_TOKEN);
        String password =
                text(token == null ? unscrambled(field(login, 44)) : Arrays.copyOfRange(token, 5, token.length));
        boolean integrated = field(login, 78, 1).length > 0;
        try (Backend backend = door.logIn(integrated ? challenge() : text(field(login, 40)), password, database)) {
            boolean withKeys = backend.encrypts() && features.containsKey(ALWAYS_ENCRYPTED);
            wire.write(
                    Wire.REPLY,
                    new Tokens(withKeys)
                            .loggedIn(database, login.getInt(8))
                            .features(token != null)
                            .done(Tokens.DONE, 0)
                            .bytes());
            wire.packetBytes(login.getInt(8));
            while (true) {
                wire.write(Wire.REPLY, answer(wire.read(), backend, withKeys).bytes());
            }
        } catch (ServerException e) {
            wire.write(
                    Wire.REPLY,
                    new Tokens().error(e).done(Tokens.DONE, Tokens.FAILED).bytes());
        }
    }

    /** Goes through NTLM, and gives the domain and the user that the client names. Its proof is not judged. */
    private String challenge() throws IOException {
        // No name, no flags, a challenge of zeros, and after the 56 bytes of the head a time and the end of the
        // target's details.
        Le message = new Le(56)
                .put(0, "NTLMSSP".getBytes(UTF_8))
                .put(8, 4, 2)
                .put(16, 4, 56)
                .put(40, 2, 16)
                .put(42, 2, 16)
                .put(44, 4, 56);
        message.add(2, 7).add(2, 8).add(8, 1).add(4, 0);
        wire.write(
                Wire.REPLY,
                new Le(0)
                        .add(1, 0xED)
                        .add(2, message.size())
                        .add(message.bytes())
                        .bytes());
        ByteBuffer proof = wire.read().body();
        IntFunction<String> name =
                at -> text(WireTypes.take(proof.duplicate().position(proof.getInt(at + 4)), proof.getShort(at)));
        return name.apply(28) + "\\" + name.apply(36);
    }

    private static Tokens answer(Wire.Message request, Backend backend, boolean withKeys) {
        if (request.type() == Wire.ATTENTION) {
            return new Tokens().done(Tokens.DONE, Tokens.ATTENDED);
        }
        ByteBuffer in = request.body();
        Tokens reply = new Tokens(withKeys);
        try {
            if (request.type() == Wire.BULK) {
                return reply.answer(copy(in, backend, withKeys), Tokens.DONE, 0);
            }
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
            WireTypes.take(in, 2 * in.get());
            boolean encrypted = (in.get() & ENCRYPTED_PARAMETER) != 0;
            arguments.add(WireTypes.parameter(in));
            if (encrypted) {
                WireTypes.skipCipher(in);
            }
        }
        return arguments;
    }

    /** The columns and the rows of a bulk copy come as those of a result do. */
    private static Answer copy(ByteBuffer in, Backend backend, boolean withKeys) {
        int count = in.position(1).getShort();
        WireTypes.take(in, withKeys ? 2 : 0);
        Map<String, String> columns = new LinkedHashMap<>();
        List<WireTypes.Sent> types = new ArrayList<>();
        for (int column = 0; column < count; column++) {
            WireTypes.take(in, 6);
            types.add(WireTypes.sent(in));
            columns.put(
                    text(WireTypes.take(in, 2 * Byte.toUnsignedInt(in.get()))),
                    types.get(column).name());
        }
        List<List<Object>> rows = new ArrayList<>();
        while (Byte.toUnsignedInt(in.get()) != Tokens.DONE) {
            rows.add(types.stream().map(type -> type.reader().apply(in)).toList());
        }
        backend.copy(columns, rows);
        return Answer.changed(rows.size());
    }

    /** What a login asks for beyond the fixed fields, by each feature's number. */
    private static Map<Integer, byte[]> features(ByteBuffer login) {
        Map<Integer, byte[]> features = new HashMap<>();
        ByteBuffer in = login.duplicate().order(login.order()).position(login.getInt(login.getShort(56)));
        for (int feature = in.get(); feature != -1; feature = in.get()) {
            features.put(feature, WireTypes.take(in, in.getInt()));
        }
        return features;
    }

    private static byte[] field(ByteBuffer login, int at) {
        return field(login, at, Character.BYTES);
    }

    private static byte[] field(ByteBuffer login, int at, int unit) {
        return WireTypes.take(login.duplicate().position(login.getShort(at)), unit * login.getShort(at + 2));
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
