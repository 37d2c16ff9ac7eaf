package dev.tailrace.sqlserver.connection;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.Stream;

/**
 * What answered a login.
 *
 * @param version as in {@code 16.0.4135.4}
 * @param edition as {@code SERVERPROPERTY('EngineEdition')} numbers it
 */
public record Server(String name, String version, int edition) {
    public static final int AZURE_SQL_DATABASE = 5;
    public static final int MANAGED_INSTANCE = 8;
    public static final int FABRIC_SQL_DATABASE = 12;

    private static final int EXPRESS = 4;

    static final String QUERY = """
            SELECT CAST(SERVERPROPERTY('ServerName') AS nvarchar(128)), CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)),
                CAST(SERVERPROPERTY('EngineEdition') AS int)""";

    static Server read(ResultSet row) throws SQLException {
        return new Server(String.valueOf(row.getString(1)), row.getString(2), row.getInt(3));
    }

    /** Whether Microsoft runs it. Such a server is always current, whatever version it gives. */
    public boolean isHosted() {
        return edition > EXPRESS;
    }

    /** Whether it is one database of a service, with no {@code msdb} and no view of the instance. */
    public boolean isSingleDatabase() {
        return isHosted() && edition != MANAGED_INSTANCE;
    }

    public boolean isExpress() {
        return edition == EXPRESS;
    }

    public boolean atLeast(int major, int build) {
        int[] parts =
                Stream.of(version.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
        return isHosted() || parts[0] > major || (parts[0] == major && parts[2] >= build);
    }

    @Override
    public String toString() {
        return switch (edition) {
            case AZURE_SQL_DATABASE -> "Azure SQL Database";
            case MANAGED_INSTANCE -> "Azure SQL Managed Instance";
            case FABRIC_SQL_DATABASE -> "SQL database in Fabric";
            default -> isHosted() ? "engine edition " + edition + " of Microsoft's services" : "SQL Server " + version;
        };
    }
}
