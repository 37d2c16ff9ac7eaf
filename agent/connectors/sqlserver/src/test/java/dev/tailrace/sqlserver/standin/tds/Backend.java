package dev.tailrace.sqlserver.standin.tds;

import java.util.List;

/** What runs one session's statements. A refusal is a {@link ServerException}. */
public interface Backend extends AutoCloseable {
    /** Admits a login, or refuses it. */
    interface Door {
        Backend logIn(String user, String password, String database);
    }

    /** The text has {@code @P0} and so on for its parameters, and may be several statements. */
    List<Answer> run(String sql, List<Object> parameters);

    @Override
    void close();
}
