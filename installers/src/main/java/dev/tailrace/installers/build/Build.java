package dev.tailrace.installers.build;

import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code installers/build} runs, once Maven has made the distribution. */
@Command(
        name = "installers/build",
        description = "Builds every installer and the air-gap bundle, in installers/target/installers.",
        sortOptions = false,
        showDefaultValues = true)
public final class Build implements Callable<Integer> {
    @Option(
            names = "--windows-jdk",
            paramLabel = "DIR",
            description =
                    "An unpacked JDK for Windows x64, of the same major version as the one for Linux. Without it, nothing is built for Windows.")
    private @Nullable Path windowsJdk;

    @Option(
            names = "--linux-jdk",
            paramLabel = "DIR",
            description = "The JDK that the runtimes for Linux are cut from.")
    private Path linuxJdk = Path.of(System.getProperty("java.home"));

    @Option(
            names = "--signing-key",
            paramLabel = "FILE",
            description = "The Ed25519 key that signs the bundle. It is made if it does not exist.")
    private Path signingKey = Path.of(System.getProperty("user.home"), ".config", "tailrace", "signing-key.pem");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final Workshop workshop;

    private Build(Workshop workshop) {
        this.workshop = workshop;
    }

    public static void main(String[] arguments) {
        var workshop = new Workshop(
                Path.of(System.getProperty("tailrace.target")),
                Build.class.getPackage().getImplementationVersion());
        System.exit(new CommandLine(new Build(workshop))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr()
                            .println(
                                    "error: " + (failure instanceof ExecutionException ? failure.getCause() : failure));
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Map<Platform, Path> jdks = new LinkedHashMap<>(Map.of(Platform.LINUX, linuxJdk));
        if (windowsJdk != null) {
            jdks.put(Platform.WINDOWS, windowsJdk);
        }
        for (Path jdk : jdks.values()) {
            if (Files.notExists(jdk.resolve("jmods/java.base.jmod"))) {
                throw new IOException(jdk + " is not a JDK with a jmods folder.");
            }
        }
        SigningKey key = SigningKey.in(signingKey);
        for (Path folder : List.of(workshop.out(""), workshop.scratch(""))) {
            PrivateFiles.delete(folder);
            Files.createDirectories(folder);
        }
        List<Artifact> artifacts = new ArrayList<>(List.of(BillOfMaterials.of(workshop, jdks)));
        artifacts.addAll(0, installers(new Images(workshop, linuxJdk, key.publicPem())));
        artifacts.forEach(artifact -> System.out.println(artifact.file()));
        System.out.println(Workshop.write(workshop.out("release-key.pem"), key.publicPem()));
        System.out.println(BundleWriter.write(workshop, artifacts, key));
        PrivateFiles.delete(workshop.scratch(""));
        if (windowsJdk == null) {
            System.err.println("Nothing was built for Windows, for want of --windows-jdk.");
        }
        return 0;
    }

    private List<Artifact> installers(Images images) throws InterruptedException, ExecutionException {
        List<Callable<List<Artifact>>> tasks = new ArrayList<>();
        Path jdk = windowsJdk;
        if (jdk != null) {
            tasks.add(() -> forWindows(images, jdk));
        }
        for (Component component : Component.values()) {
            tasks.add(() -> {
                Path image = images.of(component, Platform.LINUX, linuxJdk);
                var packages = new LinuxPackages(workshop, component, image);
                return List.of(packages.rpm(), packages.deb(), Archives.of(workshop, component, Platform.LINUX, image));
            });
        }
        ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            List<Artifact> artifacts = new ArrayList<>();
            for (Future<List<Artifact>> made : pool.invokeAll(tasks)) {
                artifacts.addAll(made.get());
            }
            artifacts.sort(Comparator.comparing(Artifact::file));
            return artifacts;
        } finally {
            pool.shutdown();
        }
    }

    private List<Artifact> forWindows(Images images, Path jdk) throws IOException, InterruptedException {
        List<Artifact> artifacts = new ArrayList<>();
        for (Component component : Component.values()) {
            artifacts.add(
                    Archives.of(workshop, component, Platform.WINDOWS, images.of(component, Platform.WINDOWS, jdk)));
        }
        Path folder = workshop.scratch(Platform.WINDOWS.toString());
        Path setup = workshop.out("tailrace-" + workshop.version() + "-" + Platform.WINDOWS + "-setup.exe");
        Icon.writeIco(folder.resolve("tailrace.ico"));
        Workshop.write(folder.resolve("settings.nsh"), Workshop.template("settings.nsh", Map.of()));
        Path script = Workshop.write(
                folder.resolve("setup.nsi"),
                Workshop.template("setup.nsi", Map.of("VERSION", workshop.version(), "OUT", setup.toString())));
        Workshop.run("makensis", "-WX", "-V2", script);
        artifacts.add(new Artifact(setup, null, Platform.WINDOWS));
        return artifacts;
    }
}
