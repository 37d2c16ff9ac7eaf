package dev.tailrace.testkit.product;

import dev.tailrace.testkit.machine.Cleanup;
import dev.tailrace.testkit.machine.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Has the JVM keep the classes that a program's first command loads, for all of its later starts. The command line does
 * that by itself, and is only given a place.
 */
final class ClassArchives {
    private static final Map<Path, Path> READY = new ConcurrentHashMap<>();
    private static final Set<Path> BEGUN = ConcurrentHashMap.newKeySet();

    private static final Path CACHE = temporaryFolder();

    private ClassArchives() {}

    /** The command line's cache folder. All tests of a JVM share it, so that its archive is made once. */
    static Path cache() {
        return CACHE;
    }

    /** The options that use a launcher's archive, once there is one. */
    static String options(Path launcher) {
        Path archive = READY.get(launcher);
        return archive == null ? "" : " -XX:SharedArchiveFile=" + archive;
    }

    /** Runs a command that loads much of its program and then exits. It is given the options to add. */
    static void record(Path launcher, Consumer<String> command) {
        if (!BEGUN.add(launcher)) {
            command.accept("");
            return;
        }
        Path archive = temporaryFolder().resolve("classes.jsa");
        // A launcher splits its options at spaces.
        command.accept(
                archive.toString().contains(" ")
                        ? ""
                        : " -XX:ArchiveClassesAtExit=" + archive + " -Xlog:cds*=off:stderr");
        if (Files.exists(archive)) {
            READY.put(launcher, archive);
        }
    }

    private static Path temporaryFolder() {
        Path folder = Machine.temporaryFolder("tailrace-classes-");
        Cleanup.of(() -> Machine.delete(folder));
        return folder;
    }
}
