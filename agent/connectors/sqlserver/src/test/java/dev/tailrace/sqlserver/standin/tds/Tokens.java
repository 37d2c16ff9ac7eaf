package dev.tailrace.sqlserver.standin.tds;

import dev.tailrace.sqlserver.Le;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A reply, token by token. */
final class Tokens {
    static final int DONE = 0xFD;
    static final int DONE_OF_CALL = 0xFE;
    static final int DONE_IN_CALL = 0xFF;
    static final int MORE = 0x01;
    static final int FAILED = 0x02;
    static final int ATTENDED = 0x20;

    private static final int COUNTED = 0x10;
    private static final int SELECT = 0xC1;
    private static final int UPDATE = 0xC5;

    private final Le out = new Le(0);

    private final boolean withKeys;

    Tokens() {
        this(false);
    }

    /** Once Always Encrypted is agreed on, each list of columns begins with its keys. */
    Tokens(boolean withKeys) {
        this.withKeys = withKeys;
    }

    /** Agrees to features that a login asked for. */
    Tokens features(boolean token) {
        if (token || withKeys) {
            out.add(1, 0xAE);
            if (token) {
                out.add(1, Conversation.BY_TOKEN).add(4, 0);
            }
            if (withKeys) {
                out.add(1, Conversation.ALWAYS_ENCRYPTED).add(4, 1).add(1, 1);
            }
            out.add(1, 0xFF);
        }
        return this;
    }

    byte[] bytes() {
        return out.bytes();
    }

    Tokens loggedIn(String database, int packetBytes) {
        change(1, shortText(database));
        change(
                7,
                new Le(0)
                        .add(1, WireTypes.collation().length)
                        .add(WireTypes.collation())
                        .bytes());
        change(4, shortText(Integer.toString(packetBytes)));
        return sized(
                0xAD,
                new Le(0)
                        .add(1, 1)
                        .add(4, 0x04000074)
                        .add(shortText("Stand-in"))
                        .add(4, 16));
    }

    Tokens error(ServerException error) {
        String text = String.valueOf(error.getMessage());
        String message = text.substring(0, Math.min(text.length(), 2000));
        return sized(
                0xAA,
                new Le(0)
                        .add(4, error.number())
                        .add(1, 1)
                        .add(1, 16)
                        .add(2, message.length())
                        .add(utf16(message))
                        .add(2, 0)
                        .add(4, 1));
    }

    Tokens answer(Answer answer, int done, int status) {
        if (answer.columns() > 0) {
            out.add(1, 0x81).add(2, answer.columns()).add(withKeys ? 2 : 0, 0);
            List<WireTypes.Writer> writers = new ArrayList<>();
            for (int column = 0; column < answer.columns(); column++) {
                int index = column;
                out.add(4, 0).add(2, 1);
                writers.add(WireTypes.describe(
                        answer.rows().stream()
                                .<Object>map(row -> row.get(index))
                                .filter(Objects::nonNull)
                                .toList(),
                        out));
                out.add(shortText(answer.names().get(column)));
            }
            for (List<?> row : answer.rows()) {
                out.add(1, 0xD1);
                IntStream.range(0, row.size())
                        .forEach(column -> writers.get(column).write(row.get(column), out));
            }
        }
        out.add(1, done)
                .add(2, status | COUNTED)
                .add(2, answer.columns() > 0 ? SELECT : UPDATE)
                .add(8, answer.count());
        return this;
    }

    Tokens done(int token, int status) {
        out.add(1, token)
                .add(2, status)
                .add(2, token == DONE_OF_CALL ? 0xE0 : 0)
                .add(8, 0);
        return this;
    }

    private void change(int kind, byte[] value) {
        sized(0xE3, new Le(0).add(1, kind).add(value).add(1, 0));
    }

    private Tokens sized(int token, Le body) {
        out.add(1, token).add(2, body.size()).add(body.bytes());
        return this;
    }

    private static byte[] shortText(String text) {
        return new Le(0).add(1, text.length()).add(utf16(text)).bytes();
    }

    private static byte[] utf16(String text) {
        return text.getBytes(StandardCharsets.UTF_16LE);
    }
}
