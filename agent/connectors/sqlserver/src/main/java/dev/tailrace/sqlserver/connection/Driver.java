package dev.tailrace.sqlserver.connection;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.tailrace.connectors.jdbc.Line;
import dev.tailrace.connectors.jdbc.LineSockets;
import dev.tailrace.connectors.jdbc.Settings;
import java.net.URL;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Logs in through Microsoft's driver, which is left no choice of its own. */
final class Driver {
    /** No user's text is in it. The line's deadline bounds the login, and the engine does the retrying. */
    private static final String URL = "jdbc:sqlserver://;applicationName=tailrace;connectRetryCount=0;loginTimeout=60"
            + ";transparentNetworkIPResolution=false;responseBuffering=adaptive;packetSize=16384;sendTimeAsDatetime=false";

    /** Held here, since a logger that nobody refers to forgets its level. The driver's entries quote statements and servers' errors. */
    private static final Logger DRIVERS_LOG = Logger.getLogger("com.microsoft.sqlserver.jdbc");

    static {
        DRIVERS_LOG.setLevel(Level.OFF);
    }

    private Driver() {}

    /** For Entra, the {@code password} is a token. {@code more} are further properties of the driver's. */
    static Connection connect(Line line, SignIn signIn, String password, boolean encrypted, Map<String, String> more)
            throws SQLException {
        Settings settings = line.settings();
        Properties properties = new Properties();
        properties.setProperty("serverName", settings.host());
        properties.setProperty("portNumber", Integer.toString(settings.port()));
        properties.setProperty("databaseName", settings.database());
        properties.putAll(more);
        if (signIn == SignIn.ENTRA) {
            properties.setProperty("accessToken", password);
        } else {
            properties.setProperty("user", settings.user());
            properties.setProperty("password", password);
        }
        properties.setProperty("encrypt", Boolean.toString(encrypted));
        properties.setProperty("socketFactoryClass", DriverSockets.class.getName());
        properties.setProperty("trustManagerClass", DriverTrust.class.getName());
        if (signIn == SignIn.WINDOWS) {
            int slash = settings.user().indexOf('\\');
            properties.setProperty("integratedSecurity", "true");
            properties.setProperty("authenticationScheme", "NTLM");
            properties.setProperty("domain", settings.user().substring(0, Math.max(0, slash)));
            properties.setProperty("user", settings.user().substring(slash + 1));
        }
        return LineSockets.connect(line, unused -> new SQLServerDriver().connect(URL, properties));
    }
}
