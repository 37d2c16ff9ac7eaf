package dev.tailrace.sqlserver.standin;

import dev.tailrace.sqlserver.standin.tds.Answer;
import java.util.ArrayList;
import dev.tailrace.sqlserver.standin.tds.Backend;
import java.sql.Connection;
import java.util.List;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Pattern;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.sql.Types;

/** One session: transactions and scripted statements here, and all else in H2. */
public final class StandInSession implements Backend {
    private static final ThreadLocal<StandInSession> CURRENT = new ThreadLocal<>();
    private static final Pattern DDL = Pattern.compile("(?i)(CREATE|ALTER|DROP|TRUNCATE) ");

    private final StandInDatabase database;
    private final Connection h2;
    private boolean inTransaction;

    StandInSession(StandInDatabase database) {
        this.database = database;
        h2 = database.openH2();
    }

    /** The one whose statement this thread is running. */
    public static StandInSession current() {
        return CURRENT.get();
    }

    public StandInDatabase database() {
        return database;
    }

    @Override
    public List<Answer> run(String sql, List<Object> parameters) {
        CURRENT.set(this);
        try {
            List<Answer> answers = new ArrayList<>();
            for (String statement : Dialect.statements(sql)) {
                database.heard.add(statement);
                answers.add(runOne(statement, parameters));
            }
            return answers;
        } catch (ServerException e) {
            end(false);
            throw e;
        }
    }

    /** Runs a statement as H2 has it, in this session's transaction. */
    public Answer inH2(String sql, Object... parameters) {
        try (PreparedStatement statement = h2.prepareStatement(sql)) {
            for (int index = 0; index < statement.getParameterMetaData().getParameterCount(); index++) {
                statement.setObject(index + 1, parameters[index]);
            }
            return statement.execute() ? answer(statement.getResultSet()) : Answer.changed(statement.getUpdateCount());
        } catch (SQLException e) {
            throw new ServerException(number(e), String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        try (h2) {
            CURRENT.set(this);
            end(false);
        } catch (SQLException | ServerException e) {
            // The database has been dropped.
        }
    }

    private Answer runOne(String statement, List<Object> parameters) {
        String upper = statement.toUpperCase(Locale.ROOT);
        Answer answer = database.scripted(this, statement, parameters).orElse(null);
        if (answer == null) {
            answer = Answer.DONE;
            if (upper.startsWith("BEGIN TRAN")) {
                inTransaction = true;
            } else if (upper.startsWith("COMMIT") || upper.startsWith("ROLLBACK")) {
                end(upper.startsWith("COMMIT"));
            } else if (upper.equals("SET TRANSACTION ISOLATION LEVEL SNAPSHOT")) {
                inH2("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT");
            } else if (DDL.matcher(statement).lookingAt()) {
                database.define(this, statement);
            } else if (!upper.startsWith("SET ")) {
                answer = inH2(Dialect.toH2(statement), parameters.toArray());
            }
        }
        if (!inTransaction) {
            end(true);
        }
        return answer;
    }

    private void end(boolean commits) {
        inTransaction = false;
        database.end(this, commits);
    }

    private static Answer answer(ResultSet result) throws SQLException {
        int columns = result.getMetaData().getColumnCount();
        List<List<Object>> rows = new ArrayList<>();
        while (result.next()) {
            List<Object> row = new ArrayList<>();
            for (int column = 1; column <= columns; column++) {
                row.add(switch (result.getMetaData().getColumnType(column)) {
                    case Types.DATE -> result.getObject(column, LocalDate.class);
                    case Types.TIME -> result.getObject(column, LocalTime.class);
                    case Types.TIMESTAMP -> result.getObject(column, LocalDateTime.class);
                    default -> result.getObject(column);
                });
            }
            rows.add(row);
        }
        return Answer.of(columns, rows);
    }

    private static int number(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case "23505" -> 2627;
            case "23502" -> 515;
            case "22001" -> 8152;
            case "40001" -> 1205;
            case "HYT00" -> 1222;
            case "42S02", "42S03", "42S04" -> 208;
            case "42S22" -> 207;
            default -> 102;
        };
    }
}
