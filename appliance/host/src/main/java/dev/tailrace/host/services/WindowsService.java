package dev.tailrace.host.services;

import static java.util.Objects.requireNonNull;

import dev.tailrace.api.faults.HostFault;
import dev.tailrace.host.Server;
import dev.tailrace.host.files.PrivateFiles;
import dev.tailrace.host.logs.RotatingLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Windows service, hosted by Commons Daemon's procrun. It runs as its own virtual account, which has no password and an ordinary
 * user's rights.
 */
final class WindowsService implements Service {
    /** By number, since their names depend on the language. */
    private static final String SYSTEM = "*S-1-5-18";

    private static final String ADMINISTRATORS = "*S-1-5-32-544";
    private static final String EVERYONE = "*S-1-1-0";
    private static final String USERS = "*S-1-5-32-545";
    private static final String SIGNED_IN_USERS = "*S-1-5-11";

    private final Server server;
    private final Path home;
    private final Path java;
    private final Tools tools;
    private final String name;
    private final Path standardFolder;
    private final Path system32;

    /** Has the data folder, until that is purged, and then the service's definition. Only administrators can write there. */
    private final Path memo;

    WindowsService(Server server, Path home, Path java, Map<String, String> environment, Tools tools) {
        this.server = server;
        this.home = home;
        this.java = java;
        this.tools = tools;
        name = server.program();
        standardFolder = Path.of(variable(environment, "ProgramData", "C:\\ProgramData"), name);
        memo = Path.of(
                variable(environment, "CommonProgramFiles", "C:\\Program Files\\Common Files"),
                "Tailrace",
                server.noun() + ".data-dir");
        system32 = Path.of(variable(environment, "SystemRoot", "C:\\Windows"), "System32");
    }

    @Override
    public Path dataDir() {
        return noted().lines().findFirst().map(Path::of).orElse(standardFolder);
    }

    @Override
    public void register(Path dataDir) throws IOException {
        Stream.of(home, java, dataDir).forEach(WindowsService::requirePlain);
        if (Files.notExists(host())) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(
                    host() + " is missing.", "Start from the Windows installer, or from the archive for Windows.");
        }
        boolean known = isRegistered();
        Path options = dataDir.resolve(Installation.JAVA_OPTIONS);
        List<String> jvm = new ArrayList<>(server.javaOptions());
        jvm.addAll(List.of("-Dfile.encoding=UTF-8", "-Dtailrace.home=" + home, "-XX:VMOptionsFile=" + options));
        List<String> definition = List.of(
                host().toString(),
                "//IS//" + name,
                "--DisplayName",
                "Tailrace " + server.noun(),
                "--Description",
                server.purpose(),
                "--ServiceUser",
                "NT SERVICE\\" + name,
                "--Startup",
                "auto",
                "--Jvm",
                java.resolve("bin/server/jvm.dll").toString(),
                "--Classpath",
                home.resolve("lib").resolve(name) + "\\*",
                "--JvmOptions",
                String.join(";", jvm),
                "--StartMode",
                "jvm",
                "--StartClass",
                server.mainClass(),
                "--StartParams",
                "run;--data-dir;" + dataDir,
                "--StopMode",
                "jvm",
                "--StopClass",
                "java.lang.System",
                "--StopMethod",
                "exit",
                "--StopTimeout",
                "40",
                "--LogPath",
                dataDir.resolve(RotatingLog.FOLDER).toString(),
                "--LogPrefix",
                "service",
                "--LogLevel",
                "Warn");
        // One that is as it should be is left alone, with whatever an administrator has changed in it.
        String stamp = dataDir + "\n" + String.join(" ", definition);
        if (!known || !stamp.equals(noted())) {
            unregister();
            tools.require(definition);
        }
        tools.require(
                tool("sc"),
                "failure",
                name,
                "reset=",
                "86400",
                "actions=",
                "restart/10000/restart/10000/restart/60000");
        // Without the flag, only a crash counts as a failure, and an exit with 1 does not. Wine does not know it.
        var unused = tools.succeeds(tool("sc"), "failureflag", name, "1");

        Files.createDirectories(dataDir);
        // Any user may make a folder in ProgramData, and would then own it.
        tools.require(tool("icacls"), dataDir.toString(), "/setowner", ADMINISTRATORS, "/T", "/L", "/Q");
        if (Files.notExists(dataDir.resolve(server.lockFile()))) {
            // This opens the folder for a moment, so it is only for one that holds no key yet.
            tools.require(tool("icacls"), dataDir.toString(), "/reset", "/Q");
        }
        tools.require(
                tool("icacls"),
                dataDir.toString(),
                "/inheritance:r",
                "/grant:r",
                SYSTEM + ":(OI)(CI)F",
                ADMINISTRATORS + ":(OI)(CI)F",
                "NT SERVICE\\" + name + ":(OI)(CI)M",
                "/remove",
                EVERYONE,
                USERS,
                SIGNED_IN_USERS,
                "/Q");
        if (noted().isEmpty() || Files.notExists(options)) {
            // One that was there before the folder was closed is not to be trusted.
            Files.writeString(options, "");
        }
        tools.require(tool("icacls"), dataDir + "\\*", "/reset", "/T", "/L", "/Q");
        Files.createDirectories(dataDir.resolve(RotatingLog.FOLDER));
        Files.createDirectories(requireNonNull(memo.getParent()));
        Files.writeString(memo, stamp);
    }

    @Override
    public boolean stop() {
        boolean running = isRunning();
        if (running) {
            tools.require(tool("net"), "stop", name);
        }
        return running;
    }

    @Override
    public String start(Path dataDir) {
        Path logs = dataDir.resolve(RotatingLog.FOLDER);
        tools.require(tool("net"), "start", name);
        return tools.confirmStart(name, logs.toString(), this::isRunning);
    }

    @Override
    public void unregister() {
        // procrun also removes its settings, but cannot under Wine.
        if (isRegistered() && !tools.succeeds(host().toString(), "//DS//" + name)) {
            tools.require(tool("sc"), "delete", name);
        }
    }

    @Override
    public void purge(Path dataDir) throws IOException {
        PrivateFiles.delete(dataDir);
        Files.deleteIfExists(memo);
    }

    @Override
    public boolean isRegistered() {
        return tools.succeeds(tool("sc"), "query", name);
    }

    private String noted() {
        try {
            return Files.readString(memo);
        } catch (IOException none) {
            return "";
        }
    }

    private Path host() {
        return home.resolve("service").resolve(name + ".exe");
    }

    private boolean isRunning() {
        // The state's name is not translated.
        String state = tools.run(List.of(tool("sc"), "query", name)).output();
        return state.contains("RUNNING") || state.contains("START_PENDING");
    }

    /** By its full path, so that a file of that name in the working folder is not run as an administrator. */
    private String tool(String command) {
        return system32.resolve(command + ".exe").toString();
    }

    private static void requirePlain(Path path) {
        if (Pattern.compile("[;#'%]").matcher(path.toString()).find()) {
            throw HostFault.SERVICE_NOT_CHANGED.exception(
                    "A service's settings cannot hold " + path + ".", "Choose a folder without ; # ' or %.");
        }
    }

    private static String variable(Map<String, String> environment, String name, String usual) {
        return environment.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(usual);
    }
}
