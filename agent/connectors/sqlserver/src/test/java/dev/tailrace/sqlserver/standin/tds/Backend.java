package dev.tailrace.sqlserver.standin.tds;

import java.util.List;
import java.util.Map;

/** What runs one session's statements. A refusal is a {@link ServerException}. */
public interface Backend extends AutoCloseable {
    /** Admits a login, or refuses it. One by a token has no user, and the token for a password. One by NTLM has no password. */
    interface Door {
        Backend logIn(String user, String password, String database);
    }

    /** The text has {@code @P0} and so on for its parameters, and may be several statements. */
    List<Answer> run(String sql, List<Object> parameters);

    /** Takes the rows that follow an {@code INSERT BULK}, with each column's name and its type as SQL has it. */
    default void copy(Map<String, String> columns, List<List<Object>> rows) {
        throw new ServerException(4002, "No bulk copy has begun");
    }

    /** Whether it tells the driver that it has Always Encrypted. */
    default boolean encrypts() {
        return false;
    }

    @Override
    void close();
}
