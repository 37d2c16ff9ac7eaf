package dev.tailrace.sqlserver.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.engines.Field;
import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.spi.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where the driver finds the master keys of Always Encrypted columns. Both files are the agent's, so neither key nor password leaves its machine. */
final class ColumnKeys {
    static final Field STORE = new Field(
            "key-store",
            "Column master keys",
            Field.Kind.TEXT,
            false,
            null,
            List.of(),
            false,
            "For a target with Always Encrypted columns: the path, on the agent's machine, of a PKCS #12 or JKS file with their master keys.");

    static final Field PASSWORD_FILE = new Field(
            "key-store-password-file",
            "Key store's password file",
            Field.Kind.TEXT,
            false,
            null,
            List.of(),
            false,
            "The path, on the agent's machine, of a file whose first line is the key store's password.");

    private static final int LONGEST_PASSWORD = 4096;

    private ColumnKeys() {}

    static boolean areGiven(Endpoint endpoint) {
        return !endpoint.fields().getOrDefault(STORE.key(), "").isBlank();
    }

    /** The driver's properties that turn its encryption on. */
    static Map<String, String> properties(Endpoint endpoint) {
        Path store = file(endpoint, STORE);
        try (InputStream in = Files.newInputStream(file(endpoint, PASSWORD_FILE))) {
            return Map.of(
                    "columnEncryptionSetting",
                    "Enabled",
                    "keyStoreAuthentication",
                    "JavaKeyStorePassword",
                    "keyStoreLocation",
                    store.toString(),
                    "keyStoreSecret",
                    new String(in.readNBytes(LONGEST_PASSWORD), UTF_8)
                            .lines()
                            .findFirst()
                            .orElse(""));
        } catch (IOException e) {
            throw unreadable(endpoint, PASSWORD_FILE);
        }
    }

    private static Path file(Endpoint endpoint, Field field) {
        try {
            Path path = Path.of(endpoint.fields().getOrDefault(field.key(), ""));
            if (Files.isRegularFile(path) && Files.isReadable(path)) {
                return path;
            }
            throw unreadable(endpoint, field);
        } catch (InvalidPathException e) {
            throw unreadable(endpoint, field);
        }
    }

    /** The field's text is not repeated, in case it is the password itself. */
    private static FaultException unreadable(Endpoint endpoint, Field field) {
        return ConnectionFault.CONNECTION_INVALID.exception(
                "Connection " + endpoint.name() + ": its " + field.key() + " is not a file that the agent can read.");
    }
}
