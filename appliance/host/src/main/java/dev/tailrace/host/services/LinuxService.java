package dev.tailrace.host.services;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.Server;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A systemd service under an account of its own. */
final class LinuxService implements Service {
    /** What the unit hides from the service. */
    private static final List<String> HIDDEN = List.of("/home", "/root", "/run/user", "/tmp", "/var/tmp");

    private final Server server;
    private final Path home;
    private final Path java;
    private final Path root;
    private final Tools tools;
    private final String name;
    /** Names a data folder that is not the standard one, until that is purged. */
    private final Path memo;

    private final Path ownUnit;
    private final Path packagedUnit;

    LinuxService(Server server, Path home, Path java, Path root, Tools tools) {
        this.server = server;
        this.home = home;
        this.java = java;
        this.root = root;
        this.tools = tools;
        name = server.program();
        memo = root.resolve("etc/tailrace/" + server.noun() + ".data-dir");
        ownUnit = root.resolve("etc/systemd/system/" + name + ".service");
        packagedUnit = root.resolve("usr/lib/systemd/system/" + name + ".service");
    }

    @Override
    public Path dataDir() {
        String noted = read(memo);
        return Path.of(noted.isEmpty() ? SystemdUnit.standard(server).dataDir() : noted);
    }

    @Override
    public void register(Path dataDir) throws IOException {
        Stream.of(home, java, dataDir).forEach(LinuxService::requireVisible);
        String unit = new SystemdUnit(
                        server, home.toString(), java.startsWith(home) ? null : java.toString(), dataDir.toString())
                .text();
        requireRoot();
        if (!tools.succeeds("getent", "passwd", name)) {
            tools.require(
                    "useradd",
                    "--system",
                    "--user-group",
                    "--no-create-home",
                    "--home-dir",
                    dataDir.toString(),
                    "--shell",
                    "/usr/sbin/nologin",
                    name);
        }
        Files.createDirectories(within(dataDir));
        tools.require("chown", name + ":", dataDir.toString());
        PrivateFiles.restrict(within(dataDir));
        if (dataDir.toString().equals(SystemdUnit.standard(server).dataDir())) {
            Files.deleteIfExists(memo);
        } else {
            Files.createDirectories(requireNonNull(memo.getParent()));
            Files.writeString(memo, dataDir.toString());
        }
        if (unit.equals(read(packagedUnit))) {
            Files.deleteIfExists(ownUnit);
        } else {
            Files.createDirectories(requireNonNull(ownUnit.getParent()));
            Files.writeString(ownUnit, unit);
        }
        reload();
    }

    @Override
    public boolean isRegistered() {
        return Files.exists(ownUnit) || Files.exists(packagedUnit);
    }

    @Override
    public boolean stop() {
        requireRoot();
        boolean running = hasSystemd() && tools.succeeds("systemctl", "is-active", "--quiet", name);
        if (hasSystemd() && isRegistered()) {
            // Also one that is between two restarts.
            tools.require("systemctl", "stop", name);
        }
        return running;
    }

    @Override
    public String start(Path dataDir) {
        tools.require("chown", "-R", "-h", name + ":", dataDir.toString());
        if (!hasSystemd()) {
            return "systemd is not running here, so nothing was started. As user " + name + ", run "
                    + home.resolve("bin").resolve(name) + " run --data-dir " + dataDir;
        }
        tools.require("systemctl", "enable", "--now", name);
        return tools.confirmStart(
                name,
                "/var/log/" + name + " and journalctl -u " + name,
                () -> tools.succeeds("systemctl", "is-active", "--quiet", name));
    }

    @Override
    public void unregister() throws IOException {
        if (hasSystemd() && isRegistered()) {
            tools.require("systemctl", "disable", name);
        }
        Files.deleteIfExists(ownUnit);
        reload();
    }

    @Override
    public void purge(Path dataDir) throws IOException {
        PrivateFiles.delete(within(dataDir));
        Files.deleteIfExists(memo);
        PrivateFiles.delete(root.resolve("var/log/" + name));
        PrivateFiles.delete(root.resolve("etc/tailrace/" + server.noun() + ".env"));
    }

    private void requireRoot() {
        if (!tools.run(List.of("id", "-u")).output().equals("0")) {
            throw HostFault.SERVICE_NOT_CHANGED.exception("Only root can change a service.", "Run it with sudo.");
        }
    }

    private static void requireVisible(Path path) {
        if (HIDDEN.stream().anyMatch(path::startsWith)) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(
                    "The service could not see " + path + ": home folders and temporary folders are closed to it.",
                    "Keep programs under /opt, and data under /var/lib or on a volume of its own.");
        }
    }

    private void reload() {
        if (hasSystemd()) {
            tools.require("systemctl", "daemon-reload");
        }
    }

    private boolean hasSystemd() {
        return Files.isDirectory(root.resolve("run/systemd/system"));
    }

    private Path within(Path absolute) {
        return root.resolve(absolute.toString().substring(1));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException none) {
            return "";
        }
    }
}
