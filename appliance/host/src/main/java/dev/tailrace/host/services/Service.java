package dev.tailrace.host.services;

import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.Server;
import java.io.IOException;
import java.nio.file.Path;

/** One server as a service of this machine. Every step may be repeated, and none but {@link #purge} touches data. */
public interface Service {
    /** For the distribution that this program runs from. */
    static Service of(Server server) {
        String home = System.getProperty("tailrace.home");
        String system = System.getProperty("os.name", "");
        if (home == null || !(system.equals("Linux") || system.startsWith("Windows"))) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(
                    "A service is installed from a distribution, on Linux or Windows.",
                    "Elsewhere, have your own supervisor start " + server.program() + " run.");
        }
        Path java = Path.of(System.getProperty("java.home"));
        return system.equals("Linux")
                ? new LinuxService(server, Path.of(home), java, Path.of("/"), Tools.SYSTEM)
                : new WindowsService(server, Path.of(home), java, System.getenv(), Tools.SYSTEM);
    }

    /** The one that it is installed with, or else the standard one. */
    Path dataDir();

    /** Makes the service, its account and its folder, which is closed to everyone else. It does not start it. */
    void register(Path dataDir) throws IOException;

    boolean isRegistered();

    /** Returns whether it was running. */
    boolean stop();

    /** Gives it all that is in its folder, and starts it now and at every boot. Returns a sentence on how things stand. */
    String start(Path dataDir);

    void unregister() throws IOException;

    /** Deletes its data, logs and settings. */
    void purge(Path dataDir) throws IOException;
}
