package dev.tailrace.sqlserver.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tailrace.api.engines.Field;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.connectors.jdbc.Settings;
import dev.tailrace.spi.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A service principal's tokens, by OAuth's client credentials grant. No other credential is ever looked for. It is safe for use by many threads. */
final class Entra {
    static final URI AUTHORITY = URI.create("https://login.microsoftonline.com/");

    static final Field TENANT = new Field(
            "tenant",
            "Entra tenant",
            Field.Kind.TEXT,
            false,
            null,
            List.of(),
            false,
            "For sign-in by entra: the directory's id, or its domain name.");

    private static final Pattern TENANT_NAME = Pattern.compile("\\p{Alnum}[\\p{Alnum}.-]*");
    private static final Pattern ERROR_CODE = Pattern.compile("AADSTS\\d+");
    private static final String SCOPE = "https://database.windows.net/.default";
    private static final int PATIENCE_MILLIS = 10_000;
    private static final int LONGEST_ANSWER = 1 << 16;
    private static final int TOO_MANY_REQUESTS = 429;

    /** A token is given up this long before it expires. */
    private static final Duration MARGIN = Duration.ofMinutes(5);

    private final Endpoint endpoint;
    private final URI authority;
    private String token = "";
    private long goodUntilNanos = System.nanoTime();

    Entra(Endpoint endpoint, URI authority) {
        this.endpoint = endpoint;
        this.authority = authority;
    }

    synchronized String token(Settings settings, String secret) {
        String tenant = endpoint.fields().getOrDefault(TENANT.key(), "").strip();
        if (!TENANT_NAME.matcher(tenant).matches()) {
            throw ConnectionFault.CONNECTION_INVALID.exception(
                    about("sign-in by entra needs a tenant, which is an id or a domain name"));
        }
        if (!settings.verified()) {
            throw ConnectionFault.CONNECTION_INVALID.exception(
                    about("sign-in by entra needs encryption: require, since any server could use its token"));
        }
        if (System.nanoTime() - goodUntilNanos >= 0) {
            try {
                ask(
                        tenant,
                        "grant_type=client_credentials&client_id=" + encode(settings.user()) + "&client_secret="
                                + encode(secret) + "&scope=" + encode(SCOPE));
            } catch (JsonProcessingException e) {
                throw unavailable("answered with something other than JSON");
            } catch (IOException e) {
                throw unavailable("could not be reached (" + e.getClass().getSimpleName() + ")");
            }
        }
        return token;
    }

    private void ask(String tenant, String form) throws IOException {
        HttpURLConnection http = (HttpURLConnection)
                authority.resolve(tenant + "/oauth2/v2.0/token").toURL().openConnection();
        try {
            http.setConnectTimeout(PATIENCE_MILLIS);
            http.setReadTimeout(PATIENCE_MILLIS);
            http.setInstanceFollowRedirects(false);
            http.setDoOutput(true);
            http.getOutputStream().write(form.getBytes(UTF_8));
            int status = http.getResponseCode();
            if (status == TOO_MANY_REQUESTS || status >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
                throw unavailable("answered with status " + status);
            }
            InputStream body = status == HttpURLConnection.HTTP_OK ? http.getInputStream() : http.getErrorStream();
            String text = body == null ? "" : new String(body.readNBytes(LONGEST_ANSWER), UTF_8);
            if (status != HttpURLConnection.HTTP_OK) {
                // Its words may repeat what was sent.
                String code = ERROR_CODE
                        .matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .findFirst()
                        .orElse("status " + status);
                throw ConnectionFault.LOGIN_REJECTED.exception(
                        about("Entra ID refused the service principal (" + code + ")"),
                        "Give the application's client id as the user and its client secret as the password, and check the tenant.");
            }
            JsonNode answer = new ObjectMapper().readTree(text);
            token = answer.path("access_token").asText();
            if (token.isEmpty()) {
                throw unavailable("answered with no token");
            }
            goodUntilNanos = System.nanoTime()
                    + Duration.ofSeconds(answer.path("expires_in").asInt())
                            .minus(MARGIN)
                            .toNanos();
        } finally {
            http.disconnect();
        }
    }

    private FaultException unavailable(String what) {
        return ConnectionFault.SERVER_UNAVAILABLE.exception(
                about("Entra ID " + what), "See that the agent can reach " + authority.getHost() + " by HTTPS.");
    }

    private String about(String what) {
        return "Connection " + endpoint.name() + ": " + what + ".";
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
