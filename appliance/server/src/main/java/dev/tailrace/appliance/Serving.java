package dev.tailrace.appliance;

import dev.tailrace.api.Json;
import dev.tailrace.api.faults.ApplianceFault;
import dev.tailrace.appliance.certificates.HostNames;
import dev.tailrace.appliance.http.ListenAddress;
import dev.tailrace.appliance.store.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Where an appliance listens: the options of {@code run}, which {@code install} stores for the service. */
final class Serving {
    private static final int FORMAT = 1;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description =
                    "Where to listen; port 0 takes any free one. Default: 127.0.0.1:8443, and for a service 0.0.0.0:8443.")
    private @Nullable String listen;

    @Option(
            names = "--name",
            arity = "1..*",
            paramLabel = "HOST",
            description = "A further name or address under which the appliance is reached.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--console-listen",
            paramLabel = "HOST:PORT",
            description = "A second port, for the console and the command line, under your own certificate; or none.")
    private @Nullable String consoleListen;

    @Option(
            names = "--console-cert",
            paramLabel = "FILE",
            description = "That certificate in PEM, followed by its chain.")
    private @Nullable Path consoleCert;

    @Option(names = "--console-key", paramLabel = "FILE", description = "Its key in PEM.")
    private @Nullable Path consoleKey;

    record Stored(
            int format,
            String listen,
            List<String> names,
            @Nullable String consoleListen,
            @Nullable String consoleCert,
            @Nullable String consoleKey) {}

    /** What was given, over what is stored. */
    Stored over(Path dataDir, String usualAddress) {
        Stored before = read(dataDir.resolve(DataFolder.SERVING_FILE))
                .orElse(new Stored(FORMAT, usualAddress, List.of(), null, null, null));
        boolean none = "none".equals(consoleListen);
        return new Stored(
                FORMAT,
                listen == null ? before.listen() : listen,
                names.isEmpty()
                        ? before.names()
                        : names.stream().map(HostNames::given).toList(),
                none ? null : consoleListen == null ? before.consoleListen() : consoleListen,
                none
                        ? null
                        : consoleCert == null
                                ? before.consoleCert()
                                : consoleCert.toAbsolutePath().toString(),
                none
                        ? null
                        : consoleKey == null
                                ? before.consoleKey()
                                : consoleKey.toAbsolutePath().toString());
    }

    static ListenAddress address(String text, CommandLine command) {
        return ListenAddress.parse(text)
                .orElseThrow(() -> new ParameterException(
                        command, "An address to listen on is HOST:PORT, such as 0.0.0.0:8443 or [::1]:8443"));
    }

    static Appliance.@Nullable ConsolePort console(Stored stored, CommandLine command) {
        if (stored.consoleListen() != null && stored.consoleCert() != null && stored.consoleKey() != null) {
            return new Appliance.ConsolePort(
                    address(stored.consoleListen(), command),
                    Path.of(stored.consoleCert()),
                    Path.of(stored.consoleKey()));
        }
        if (stored.consoleListen() != null || stored.consoleCert() != null || stored.consoleKey() != null) {
            throw new ParameterException(command, "--console-listen, --console-cert and --console-key go together");
        }
        return null;
    }

    private static Optional<Stored> read(Path file) {
        try {
            return Optional.of(Json.read(Files.readAllBytes(file), Stored.class)
                    .filter(stored -> stored.format() == FORMAT)
                    .orElseThrow(() -> ApplianceFault.APPLIANCE_FOLDER_UNUSABLE.exception(
                            file + " is damaged, or from a later release.",
                            "Delete it, and run tailrace-appliance install again.")));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (IOException e) {
            throw DataFolder.unusable(file, e);
        }
    }
}
