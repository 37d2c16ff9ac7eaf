package dev.tailrace.postgres.connection;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultCode;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.Line;
import java.sql.SQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tells apart the ways in which connecting fails. The driver's messages are translated, so none is matched. */
final class LoginFailure {
    private final Faults faults;

    private final Line line;

    LoginFailure(Faults faults, Line line) {
        this.faults = faults;

        this.line = line;
    }

    FaultException explain(Exception failure) {
        ServerErrorMessage error = Faults.serverError(failure);
        if (error != null) {
            return refusedByServer(error);
        }
        return faults.ofNetwork(failure, line)
                .orElseGet(() ->
                        refusedByDriver(failure instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : ""));
    }

    private FaultException refusedByServer(ServerErrorMessage error) {
        String state = String.valueOf(error.getSQLState());
        // No row has been read yet, but a login trigger may raise anything.
        String said = SqlStates.isRaised(error) ? SqlStates.describe(error) : SqlStates.quote(error);
        FaultCode general = SqlStates.code(error);
        if (general == ConnectionFault.SERVER_UNAVAILABLE) {
            return general.exception(faults.message(line, said));
        }
        ConnectionFault code = switch (state) {
            case "3D000", "55000" -> ConnectionFault.DATABASE_INACCESSIBLE;
            case "42501" ->
                "CheckMyDatabase".equals(error.getRoutine())
                        ? ConnectionFault.DATABASE_INACCESSIBLE
                        : ConnectionFault.PRIVILEGE_MISSING;
            default -> null;
        };
        return (code != null ? code : general).exception(faults.message(line, said));
    }

    private FaultException refusedByDriver(String state) {
        if (state.equals("08004")) {
            return line.settings().verified() && !line.isSecured()
                    ? faults.tlsNotOffered(line)
                    : fault(
                            ConnectionFault.LOGIN_REJECTED,
                            "the server asks for a password that the connection lacks, or for a kind of login that Tailrace does not offer");
        }
        if (state.equals("08006") && line.settings().verified() && line.isSecured()) {
            return faults.wrongName(line);
        }
        return fault(ConnectionFault.WRONG_PROTOCOL, "the answer is not that of a PostgreSQL server");
    }

    private FaultException fault(ConnectionFault code, String what) {
        return code.exception(faults.message(line, what));
    }
}
