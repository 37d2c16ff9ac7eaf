package dev.tailrace.postgres.connection;

import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.JdbcFaults;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The faults of a PostgreSQL connection. */
public final class Faults extends JdbcFaults {
    Faults(String connection) {
        super(connection);
    }

    @Override
    public FaultException of(SQLException failure, String doing) {
        ServerErrorMessage error = serverError(failure);
        if (error != null) {
            return of(error, doing, SqlStates.mayQuote(error));
        }
        IOException broken = cause(failure, IOException.class);
        if (broken != null) {
            return of(broken, doing);
        }
        // The driver's own messages quote the values that it could not convert.
        String state = String.valueOf(failure.getSQLState());
        return SqlStates.code(state).exception(message(doing, SqlStates.describe(state)));
    }

    @Override
    public FaultException ofDefinition(SQLException failure, String doing) {
        ServerErrorMessage error = serverError(failure);
        return error == null ? of(failure, doing) : of(error, doing, !SqlStates.isRaised(error));
    }

    private FaultException of(ServerErrorMessage error, String doing, boolean quoted) {
        return SqlStates.code(error)
                .exception(message(doing, quoted ? SqlStates.quote(error) : SqlStates.describe(error)));
    }

    static @Nullable ServerErrorMessage serverError(Throwable failure) {
        PSQLException driver = cause(failure, PSQLException.class);
        return driver == null ? null : driver.getServerErrorMessage();
    }
}
