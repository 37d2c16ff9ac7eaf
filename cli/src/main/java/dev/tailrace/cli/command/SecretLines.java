package dev.tailrace.cli.command;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ClientFault;
import dev.tailrace.api.faults.UserFault;
import dev.tailrace.cli.terminal.Terminal;
import dev.tailrace.client.files.SavedText;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Secrets that a command needs, which are never among its arguments: a person types them unseen, and a script pipes one to a line. */
public final class SecretLines {
    private static final int MAX_INPUT_BYTES = 1 << 20;

    private final Terminal terminal;
    private @Nullable Iterator<String> piped;

    public SecretLines(Terminal terminal) {
        this.terminal = terminal;
    }

    /** {@code what} is as in "signing key". */
    public Secret next(String what) {
        if (terminal.interactive()) {
            return terminal.askHidden(Character.toUpperCase(what.charAt(0)) + what.substring(1) + ":");
        }
        String place = piped == null ? "first" : "next";
        if (piped == null) {
            piped = read().lines().iterator();
        }
        String line = piped.hasNext() ? piped.next() : "";
        if (line.isEmpty()) {
            throw ClientFault.WRONG_USAGE.exception(
                    "Standard input holds no " + what + ".", "Pipe it in as the " + place + " line.");
        }
        return new Secret(line);
    }

    /** A person types it twice. */
    public Secret newPassword() {
        Secret password = next("new password");
        if (terminal.interactive() && !password.equals(next("the same again"))) {
            throw UserFault.PASSWORD_REFUSED.exception("The two passwords differ.", "Run tailrace password.");
        }
        return password;
    }

    private String read() {
        try {
            return SavedText.decode(terminal.in().readNBytes(MAX_INPUT_BYTES), "Standard input");
        } catch (IOException e) {
            throw ClientFault.FILE_UNUSABLE.exception("Standard input cannot be read: " + PrivateFiles.reason(e) + ".");
        }
    }
}
