package dev.tailrace.sqlserver.connection;

import dev.tailrace.api.engines.Field;
import java.util.Locale;
import java.util.stream.Stream;

/** Who vouches for the user. */
public enum SignIn {
    SQL,
    WINDOWS,
    ENTRA;

    public static final Field FIELD = new Field(
            "sign-in",
            "Sign-in",
            Field.Kind.CHOICE,
            false,
            "sql",
            Stream.of(values()).map(way -> way.name().toLowerCase(Locale.ROOT)).toList(),
            false,
            "sql: a login of the server's own. windows: a domain account, written DOMAIN\\user, by NTLM. entra: a service principal, with its client id as the user and its secret as the password.");

    static SignIn of(Connections connections) {
        return valueOf(connections.choice(FIELD).toUpperCase(Locale.ROOT));
    }
}
