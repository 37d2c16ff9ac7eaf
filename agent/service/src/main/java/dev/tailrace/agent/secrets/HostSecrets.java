package dev.tailrace.agent.secrets;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.connections.ConnectionSpec;
import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.AgentFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a connection's password. Whoever may edit a connection chooses both the secret's name and the server that it is
 * sent to, so a name reaches only what the host's operator has set aside for the agent.
 */
public final class HostSecrets {
    private static final String ENV = "env:";
    private static final String FILE = "file:";
    private static final String VARIABLE_PREFIX = "TAILRACE_SECRET_";
    private static final int MAX_FILE_BYTES = 64 << 10;
    // Windows drops trailing dots and spaces, and reads a colon as a drive or a stream.
    private static final Pattern BARE_NAME = Pattern.compile("[^/\\\\:\\p{Cc}]*[^/\\\\:\\p{Cc}. ]");

    private final Path folder;
    private final Map<String, String> environment;

    public HostSecrets(Path folder, Map<String, String> environment) {
        this.folder = folder;
        this.environment = environment;
    }

    /** Reads the secret anew at every call, so a changed file needs no restart. */
    public @Nullable Secret of(ConnectionSpec connection) {
        String reference = connection.secret();
        if (reference == null) {
            return connection.password();
        }
        String whose = "The secret of connection \"" + connection.name() + "\"";
        if (reference.startsWith(ENV)) {
            return fromVariable(reference.substring(ENV.length()), whose);
        }
        if (reference.startsWith(FILE)) {
            return fromFile(reference.substring(FILE.length()), whose);
        }
        // The text is not quoted, because it may be the password itself.
        throw AgentFault.SECRET_NAME_REFUSED.exception(whose + " begins with neither env: nor file:.");
    }

    private Secret fromVariable(String name, String whose) {
        if (!BARE_NAME.matcher(name).matches()) {
            throw AgentFault.SECRET_NAME_REFUSED.exception(whose + " does not name a variable.");
        }
        String variable = VARIABLE_PREFIX + name;
        String text = withoutWrapping(environment.getOrDefault(variable, ""));
        if (text.isEmpty()) {
            throw AgentFault.SECRET_UNAVAILABLE.exception(
                    whose + " is the variable " + variable + ", which is unset or empty for the agent.",
                    "Set it in the agent's environment, and restart the agent.");
        }
        return new Secret(text);
    }

    private Secret fromFile(String name, String whose) {
        if (!BARE_NAME.matcher(name).matches()) {
            throw notBare(whose);
        }
        try {
            Path file = folder.resolve(name).toRealPath();
            if (!file.startsWith(folder.toRealPath())) {
                throw AgentFault.SECRET_NAME_REFUSED.exception(
                        whose + " is a link that leads out of " + folder + ".", "Put the file itself in that folder.");
            }
            return new Secret(read(file));
        } catch (InvalidPathException e) {
            throw notBare(whose);
        } catch (IOException e) {
            throw AgentFault.SECRET_UNAVAILABLE.exception(
                    whose + " cannot be read from " + folder.resolve(name) + ": " + PrivateFiles.reason(e) + ".",
                    "Put the password in that file on the agent's host, where the agent's user can read it.");
        }
    }

    private FaultException notBare(String whose) {
        return AgentFault.SECRET_NAME_REFUSED.exception(whose + " is not the bare name of a file in " + folder + ".");
    }

    private static String read(Path file) throws IOException {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("it is not a regular file");
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw new IOException("it is larger than " + (MAX_FILE_BYTES >> 10) + " KiB");
        }
        String text = withoutWrapping(decode(bytes));
        if (text.isEmpty()) {
            throw new IOException("it is empty");
        }
        return text;
    }

    // Windows PowerShell redirects output as UTF-16, behind a byte order mark. No UTF-8 holds either of its bytes.
    private static String decode(byte[] bytes) throws IOException {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        try {
            return (mark == 0xFEFF || mark == 0xFFFE ? UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new IOException("it is not UTF-8 text", e);
        }
    }

    /** Drops what editors and {@code echo} add: a byte order mark, and one line ending. */
    private static String withoutWrapping(String text) {
        return text.replaceFirst("\\A\uFEFF", "").replaceFirst("\r?\n\\z", "");
    }
}
