package dev.tailrace.client.session;

import dev.tailrace.api.Json;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.api.sessions.Session;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The file that keeps the sign-in, which only its owner can read. */
public record SessionFile(Path path) {
    /** What every format has. */
    private record Format(int format) {}

    public static SessionFile in(Map<String, String> environment) {
        try {
            return new SessionFile(folder(environment).resolve("sign-in.json"));
        } catch (InvalidPathException e) {
            throw ClientFault.FILE_UNUSABLE.exception(
                    "The configuration folder's path cannot be spelt on this system or in this locale.",
                    "Set TAILRACE_CONFIG_DIR to another folder.");
        }
    }

    private static Path folder(Map<String, String> environment) {
        Function<String, Optional<Path>> variable = name -> Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
        return variable.apply("TAILRACE_CONFIG_DIR").orElseGet(() -> {
            String system = System.getProperty("os.name", "");
            Path home = variable.apply("HOME").orElseGet(() -> Path.of(System.getProperty("user.home", "")));
            Path base = system.startsWith("Windows")
                    ? variable.apply("APPDATA").orElse(home.resolve("AppData/Roaming"))
                    : variable.apply("XDG_CONFIG_HOME")
                            .orElse(home.resolve(system.startsWith("Mac") ? "Library/Application Support" : ".config"));
            return base.resolve("tailrace");
        });
    }

    public SavedSession read() {
        try {
            byte[] json = Files.readAllBytes(path);
            int format =
                    Json.read(json, Format.class).orElseThrow(this::damaged).format();
            if (format > SavedSession.FORMAT) {
                throw ClientFault.FILE_UNUSABLE.exception(
                        path + " was written by a newer tailrace.",
                        "Upgrade, or set TAILRACE_CONFIG_DIR to another folder.");
            }
            return Json.read(json, SavedSession.class)
                    .filter(saved -> format == SavedSession.FORMAT && canBeSent(saved.session()))
                    .orElseThrow(this::damaged);
        } catch (NoSuchFileException e) {
            return SavedSession.NONE;
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(path + " cannot be read: " + PrivateFiles.reason(e) + ".");
        }
    }

    /** The runtime would refuse a header that holds other characters, in words that quote the token. */
    private static boolean canBeSent(@Nullable Session session) {
        return session == null || session.token().reveal().matches("[!-~]+");
    }

    private FaultException damaged() {
        return ClientFault.FILE_UNUSABLE.exception(path + " is damaged.", "Delete it, and run tailrace login.");
    }

    public void write(SavedSession session) {
        try {
            PrivateFiles.write(path, Json.MAPPER.writeValueAsBytes(session));
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception(
                    path + " cannot be written: " + PrivateFiles.reason(e) + ".",
                    "Set TAILRACE_CONFIG_DIR to a folder that you can write to.");
        }
    }
}
