package dev.tailrace.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.api.engines.Secret;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.appliance.users.NewUser;
import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** How a command on the host gets an admin's password. */
final class PasswordInput {
    private static final int MAX_LINE = 8192;
    private static final String VARIABLE = "TAILRACE_ADMIN_PASSWORD";

    private final InputStream stdin;

    @Option(
            names = "--password-stdin",
            description = "Read the admin's password from standard input. Default: the variable " + VARIABLE
                    + ", or else it is asked for.")
    boolean onStdin;

    PasswordInput(InputStream stdin) {
        this.stdin = stdin;
    }

    NewUser admin(String email, CommandLine command) throws IOException {
        String variable = System.getenv().getOrDefault(VARIABLE, "");
        if (!onStdin && !variable.isEmpty()) {
            return new NewUser(email, new Secret(variable));
        }
        return new NewUser(email, onStdin && !isTyped() ? readLine() : ask(email, command));
    }

    /** A terminal would echo what is read from it as a stream. */
    private boolean isTyped() {
        return stdin.equals(System.in) && terminal().isPresent();
    }

    private Secret readLine() throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = stdin.read(); next >= 0 && next != '\n' && line.size() < MAX_LINE; next = stdin.read()) {
            line.write(next);
        }
        try {
            String text = UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(line.toByteArray()))
                    .toString();
            // Windows' shells add both.
            return new Secret(text.replaceAll("^\uFEFF|\r\\z", ""));
        } catch (CharacterCodingException e) {
            throw ApplianceFault.APPLIANCE_SETTING_INVALID.exception(
                    "The password on standard input is not UTF-8.", "Send it as UTF-8, or type it on a terminal.");
        }
    }

    private static Secret ask(String admin, CommandLine command) {
        Console console = terminal()
                .orElseThrow(() -> new ParameterException(
                        command, "There is no terminal on which to ask for the password, and no --password-stdin"));
        char[] first = console.readPassword("Password for %s: ", admin);
        if (first == null || !Arrays.equals(first, console.readPassword("The same again: "))) {
            throw ApplianceFault.APPLIANCE_SETTING_INVALID.exception(
                    "The two passwords differ.", "Run the command again.");
        }
        return new Secret(new String(first));
    }

    /** Some releases after Java 21 have a console even when the streams are redirected, and say so by isTerminal. */
    @SuppressWarnings("SystemConsoleNull")
    private static Optional<Console> terminal() {
        Console console = System.console();
        try {
            return console != null
                            && Boolean.TRUE.equals(
                                    Console.class.getMethod("isTerminal").invoke(console))
                    ? Optional.of(console)
                    : Optional.empty();
        } catch (ReflectiveOperationException olderJava) {
            return Optional.ofNullable(console);
        }
    }
}
