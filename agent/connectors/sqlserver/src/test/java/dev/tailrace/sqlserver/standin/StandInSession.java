package dev.tailrace.sqlserver.standin;

import dev.tailrace.sqlserver.standin.tds.Answer;
import dev.tailrace.sqlserver.standin.tds.Backend;
import dev.tailrace.sqlserver.standin.tds.ServerException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** One session: transactions and scripted statements here, and all else in H2. */
public final class StandInSession implements Backend {
    private static final ThreadLocal<StandInSession> CURRENT = new ThreadLocal<>();
    private static final Pattern DDL = Pattern.compile("(?i)(CREATE|ALTER|DROP|TRUNCATE) ");

    private final StandInDatabase database;
    private final Connection h2;
    private final Writing writing = new Writing(this);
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
                if (database.encryption != null && statement.contains("sp_describe_parameter_encryption")) {
                    answers.addAll(
                            database.encryption.describe((String) parameters.get(0), (String) parameters.get(1)));
                } else {
                    answers.add(runOne(statement, parameters));
                }
            }
            return answers;
        } catch (ServerException e) {
            end(false);
            throw e;
        }
    }

    @Override
    public void copy(Map<String, String> columns, List<List<Object>> rows) {
        CURRENT.set(this);
        try (PreparedStatement statement = h2.prepareStatement(writing.bulkInsert(columns))) {
            for (List<Object> row : rows) {
                for (int index = 0; index < row.size(); index++) {
                    statement.setObject(index + 1, row.get(index));
                }
                statement.execute();
            }
        } catch (SQLException e) {
            end(false);
            throw new ServerException(number(e), String.valueOf(e.getMessage()));
        }
        if (!inTransaction) {
            end(true);
        }
    }

    @Override
    public boolean encrypts() {
        return database.encryption != null;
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
        Answer answer = database.scripted(this, statement, parameters)
                .or(() -> writing.answer(statement))
                .orElse(null);
        if (answer == null) {
            answer = Answer.DONE;
            if (upper.startsWith("BEGIN TRAN")) {
                inTransaction = true;
            } else if (upper.startsWith("COMMIT")
                    || upper.startsWith("ROLLBACK")
                    || upper.startsWith("IF @@TRANCOUNT > 0 ROLLBACK")) {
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
                row.add(
                        switch (result.getMetaData().getColumnType(column)) {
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
            case "57014", "90007", "90098", "90121" -> 596;
            case "HYT00" -> 1222;
            case "42S02", "42S03", "42S04" -> 208;
            case "42S22" -> 207;
            default -> 102;
        };
    }
}
