package dev.tailrace.postgres.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.faults.Recovery;
import dev.tailrace.spi.Endpoint;
import dev.tailrace.testkit.machine.Machine;
import dev.tailrace.testkit.machine.Waiting;
import dev.tailrace.testkit.network.ServerCertificate;
import dev.tailrace.testkit.network.TcpProxy;
import dev.tailrace.testkit.postgres.PostgresDatabase;
import dev.tailrace.testkit.postgres.PostgresServer;
import dev.tailrace.testkit.sql.SqlSession;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ConnectionsTest {
    private static final String PID = "SELECT pg_backend_pid()";
    private static final String OURS =
            " FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'tailrace'";

    private static PostgresServer secure;
    private static PostgresDatabase plain;

    @BeforeAll
    static void start() {
        secure = PostgresServer.builder().tls().start();
        plain = PostgresServer.shared().newDatabase();
    }

    @AfterAll
    static void stop() {
        secure.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 15, 18})
    void aSessionInheritsNoSettingFromItsRole(int version) {
        PostgresDatabase login =
                PostgresServer.shared(version).database("postgres").newLogin("REPLICATION");
        Map<String, String> expected = new HashMap<>();
        List<List<String>> settings = new ArrayList<>(List.of(
                List.of("search_path", "public", "pg_catalog"),
                List.of("statement_timeout", "1h", "0"),
                List.of("lock_timeout", "1h", "0"),
                List.of("idle_session_timeout", "1h", "0"),
                List.of("idle_in_transaction_session_timeout", "1h", "0"),
                List.of("default_transaction_isolation", "serializable", "read committed"),
                List.of("row_security", "on", "off"),
                List.of("IntervalStyle", "iso_8601", "postgres"),
                List.of("TimeZone", "Asia/Tokyo", "UTC"),
                List.of("quote_all_identifiers", "on", "off"),
                List.of("extra_float_digits", "-3", "3"),
                List.of("xmloption", "document", "content")));
        if (version >= 17) {
            settings.add(List.of("transaction_timeout", "1h", "0"));
        }
        login.execute(settings.stream()
                .map(setting -> "ALTER ROLE CURRENT_USER SET " + setting.get(0) + " = '" + setting.get(1) + "'")
                .toArray(String[]::new));
        settings.forEach(setting -> expected.put(setting.get(0), setting.get(2)));

        try (Connections connections = new Connections(login.endpoint("shop"));
                PostgresConnection ordinary = connections.open("test");
                PostgresConnection replication = connections.openReplication("test")) {
            for (PostgresConnection connection : List.of(ordinary, replication)) {
                assertThat(connection.majorVersion()).isEqualTo(version);
                expected.forEach((name, value) ->
                        assertThat(text(connection, "SHOW " + name)).as(name).isEqualTo(value));
            }
            assertThat(text(replication, "IDENTIFY_SYSTEM")).containsOnlyDigits();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "require", "prefer"})
    void theSocketIsTheSessionsOwn(String encryption) throws IOException {
        boolean tls = !encryption.equals("none");
        Endpoint endpoint =
                tls ? changed(secure.database("postgres"), "encryption", encryption) : plain.endpoint("shop");
        try (Connections connections = new Connections(endpoint);
                PostgresConnection connection = connections.open("test")) {
            Socket socket = connection.socket();
            assertThat(socket instanceof SSLSocket).isEqualTo(tls);
            assertThat(socket.getSoTimeout()).isZero();
            assertThat(socket.getKeepAlive()).isTrue();
            assertThat(socket.getTcpNoDelay()).isTrue();

            byte[] sql = "SET work_mem = '7MB'\0".getBytes(UTF_8);
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(5 + sql.length)
                            .put((byte) 'Q')
                            .putInt(4 + sql.length)
                            .put(sql)
                            .array());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            byte type;
            do {
                type = in.readByte();
                in.skipNBytes(in.readInt() - 4);
            } while (type != 'Z');

            assertThat(text(connection, "SHOW work_mem")).isEqualTo("7MB");
        }
    }

    @Test
    void aDatabasesNameIsOnlyAName() {
        String name = "a b+c/d?user=x&ssl=true%41 ü";
        try (Connections connections =
                new Connections(plain.newSibling(name, "").endpoint("shop"))) {
            assertThat(text(connections.open("test"), "SELECT current_database()"))
                    .isEqualTo(name);
        }
    }

    @Test
    void quotedNamesAndTextSurviveAPreparedStatement() {
        String text = "a'b\\'?\"{fn x}; --$1";
        try (Connections connections = new Connections(plain.endpoint("shop"))) {
            List<String> row = connections.with(
                    "testing",
                    connection -> Sql.one(
                            connection,
                            "SELECT " + Sql.literal(text) + " AS " + Sql.quote(text) + ", ?::text",
                            result -> List.of(
                                    result.getString(1), result.getMetaData().getColumnLabel(1), result.getString(2)),
                            text));
            assertThat(row).containsExactly(text, text, text);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://u:hunter2@db/shop",
                "jdbc:postgresql://db/shop?password=hunter2",
                "host=db password=hunter2",
                "db:5432",
                "db/shop"
            })
    void aPastedConnectionStringIsNoticedAndNotRepeated(String host) {
        Fault fault = failure(changed(plain, "host", host));
        assertThat(fault.code()).isEqualTo("HOST_IS_CONNECTION_STRING");
        assertThat(fault.toString()).doesNotContain(host);
    }

    @ParameterizedTest
    @CsvSource({
        "host,'a,b'",
        "host,/var/run/postgresql",
        "port,0",
        "port,x",
        "port,65536",
        "encryption,off",
        "user,''",
        "ca,not a certificate"
    })
    void aBadFieldIsNamed(String field, String value) {
        Fault fault = failure(changed(secure.database("postgres"), field, value));
        assertThat(fault.code()).isEqualTo("CONNECTION_INVALID");
        assertThat(fault.message()).contains("shop", field);
    }

    @Test
    void aNameThatDoesNotResolve() {
        assertThat(failure(changed(plain, "host", "absent")).code()).isEqualTo("HOST_NOT_FOUND");
    }

    @Test
    void aRefusal() {
        assertThat(failure(plain.at(plain.host(), Machine.freePort()).endpoint("shop"))
                        .code())
                .isEqualTo("CONNECTION_REFUSED");
    }

    @Test
    void aServerThatNeverAnswers() throws IOException {
        try (ServerSocket silent = listen();
                Connections connections =
                        new Connections(at(silent), ConnectionsTest::resolve, Duration.ofMillis(300))) {
            assertThat(failure(connections).code()).isEqualTo("CONNECTION_TIMED_OUT");
        }
    }

    @Test
    void aCutConnection() {
        try (TcpProxy proxy = TcpProxy.to(plain.port())) {
            proxy.refuse(true);
            assertThat(failure(plain.at(plain.host(), proxy.port()).endpoint("shop"))
                            .code())
                    .isEqualTo("CONNECTION_CUT");
        }
    }

    @Test
    void aServerOfAnotherKind() throws Exception {
        try (ServerSocket server = listen()) {
            Future<Fault> fault = CompletableFuture.supplyAsync(() -> failure(at(server)));
            try (Socket client = server.accept()) {
                client.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
                assertThat(fault.get().code()).isEqualTo("WRONG_PROTOCOL");
            }
        }
    }

    @Test
    void eachTlsFailureIsToldApart() {
        PostgresDatabase database = secure.database("postgres");
        assertThat(failure(changed(plain, "encryption", "require")).code()).isEqualTo("TLS_NOT_OFFERED");
        assertThat(failure(changed(database, "ca", "")).toString()).contains("TLS_FAILED", "a CA that Java trusts");
        assertThat(failure(changed(database, "ca", ServerCertificate.generate().ca()))
                        .toString())
                .contains("TLS_FAILED", "the connection's ca");
        assertThat(failure(changed(database, "host", "alias")).toString())
                .contains("TLS_FAILED", "not for the name alias");
    }

    @Test
    void aRejectedLogin() {
        for (PostgresDatabase database : List.of(plain, secure.database("postgres"))) {
            Fault fault = failure(database.as(database.user(), "hunter2").endpoint("shop"));
            assertThat(fault.code()).isEqualTo("LOGIN_REJECTED");
            assertThat(fault.toString()).doesNotContain("hunter2");
            assertThat(failure(new Endpoint("shop", database.endpoint("shop").fields(), null))
                            .code())
                    .isEqualTo("LOGIN_REJECTED");
        }
    }

    @Test
    void anInaccessibleDatabase() {
        PostgresDatabase closed = plain.newSibling();
        closed.execute("REVOKE CONNECT ON DATABASE " + closed.name() + " FROM PUBLIC");
        for (PostgresDatabase database :
                List.of(plain.sibling("absent"), plain.sibling("template0"), closed.newLogin(""))) {
            assertThat(failure(database.endpoint("shop")).code()).isEqualTo("DATABASE_INACCESSIBLE");
        }
    }

    @Test
    void tooManyConnectionsPasses() {
        assertThat(failure(plain.newLogin("CONNECTION LIMIT 0").endpoint("shop"))
                        .recovery())
                .isEqualTo(Recovery.TRANSIENT);
    }

    @Test
    void closingCutsAndCancelsAStatementThatWaits() throws Exception {
        PostgresDatabase database = secure.database("postgres");
        String sleeping = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
        Connections connections = new Connections(database.endpoint("shop"));
        Future<FaultException> fault = CompletableFuture.supplyAsync(() -> catchThrowableOfType(
                FaultException.class,
                () -> connections.with(
                        "sleeping", connection -> Sql.one(connection, "SELECT pg_sleep(600)", row -> 0))));
        await().atMost(Duration.ofMinutes(1)).until(() -> database.number(sleeping) == 1);

        connections.close();

        assertThat(fault.get().fault().code()).isEqualTo("CONNECTION_CUT");
        await().atMost(Duration.ofMinutes(1)).until(() -> database.number(sleeping) == 0);
        assertThat(failure(connections).message()).contains("has closed");
    }

    @Test
    void closingCutsALoginThatWaits() throws Exception {
        try (ServerSocket silent = listen()) {
            Connections connections = new Connections(at(silent), ConnectionsTest::resolve, Duration.ofHours(1));
            Future<Fault> fault = CompletableFuture.supplyAsync(() -> failure(connections));
            try (Socket client = silent.accept()) {
                connections.close();
                assertThat(fault.get().message()).contains("has closed");
            }
        }
    }

    private static InetAddress[] resolve(String host) throws UnknownHostException {
        if (!host.equals(plain.host()) && !host.equals("alias")) {
            throw new UnknownHostException(host);
        }
        return InetAddress.getAllByName(plain.host());
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 1, resolve(plain.host())[0]);
    }

    private static Endpoint at(ServerSocket server) {
        return plain.at(plain.host(), server.getLocalPort()).endpoint("shop");
    }

    private static Endpoint changed(PostgresDatabase database, String field, String value) {
        Endpoint endpoint = database.endpoint("shop");
        Map<String, String> fields = new HashMap<>(endpoint.fields());
        fields.put(field, value);
        return new Endpoint("shop", fields, endpoint.password());
    }

    private static Fault failure(Endpoint endpoint) {
        try (Connections connections = new Connections(endpoint, ConnectionsTest::resolve, Duration.ofMinutes(1))) {
            return failure(connections);
        }
    }

    @Test
    void aQuestionSoonAfterAnotherGetsItsSessionAndNothingElseOfIt() {
        PostgresDatabase database = PostgresServer.shared().newDatabase();
        try (Connections connections = new Connections(database.endpoint("shop"))) {
            Waiting.until("a session to be used twice", () -> {
                String first = connections.with("asking", connection -> {
                    Sql.execute(connection, "SET lock_timeout = '1h'; SELECT pg_advisory_lock(1)");
                    return text(connection, PID);
                });
                return first.equals(connections.with("asking", connection -> {
                    assertThat(text(connection, "SHOW lock_timeout")).isEqualTo("0");
                    assertThat(text(connection, "SHOW search_path")).isEqualTo("pg_catalog");
                    assertThat(text(connection, "SELECT pg_advisory_unlock(1)")).isEqualTo("f");
                    return text(connection, PID);
                }));
            });

            String kept = connections.with("asking", connection -> text(connection, PID));
            Waiting.until(
                    "a new login", () -> !kept.equals(connections.with("asking", connection -> text(connection, PID))));
            Waiting.until("the spare session to end", () -> database.number("SELECT count(*)" + OURS) == 0);
        }
    }

    @Test
    void aSpareSessionThatWasCutIsReplaced() {
        PostgresDatabase database = PostgresServer.shared().newDatabase();
        try (Connections connections = new Connections(database.endpoint("shop"));
                SqlSession other = database.session()) {
            for (int round = 0; round < 3; round++) {
                assertThat(connections.<String>with("asking", connection -> text(connection, "SELECT 1")))
                        .isEqualTo("1");
                other.execute("SELECT pg_terminate_backend(pid, 60000)" + OURS);
            }
        }
    }

    private static Fault failure(Connections connections) {
        return catchThrowableOfType(FaultException.class, () -> connections.open("test"))
                .fault();
    }

    private static String text(PostgresConnection connection, String query) {
        try {
            return Sql.one(connection, query, row -> row.getString(1));
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
