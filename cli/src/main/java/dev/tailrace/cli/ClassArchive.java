package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tailrace.host.files.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the archive of parsed and verified classes that the JVM starts from, which saves a third of a command's time.
 *
 * <p>The launcher chooses a private place, and has the JVM either use the archive that is there or list the classes
 * that it loads. The launcher checks an archive's length, and the JVM its checksums and that it fits this Java and
 * these jars. This class deletes one that the JVM refused, and turns a list into a new one. That is the work of a
 * second JVM, which is given only the names of classes, so nothing that a command has read can reach the archive.
 */
final class ClassArchive {
    /** Only a command that was answered has loaded TLS and HTTP, which are most of what is worth keeping. */
    private static final String SIGN_OF_AN_ANSWER = "dev/tailrace/client/Transport$Answer";

    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofHours(1);
    private static final Duration KEPT = Duration.ofDays(30);

    private final Path archive;
    private final Path size;
    private final Path attempt;
    private final Path draft;
    private final Path draftList;
    private final Path loaded;

    private ClassArchive(String stem) {
        archive = Path.of(stem + ".jsa");
        size = Path.of(stem + ".size");
        attempt = Path.of(stem + ".attempt");
        draft = Path.of(stem + ".draft");
        draftList = Path.of(stem + ".list");
        loaded = Path.of(stem + ".pid" + ProcessHandle.current().pid());
    }

    /** The archive that this command may make. One that the JVM has refused is deleted, for the next command to replace. */
    static Optional<ClassArchive> wanted() {
        String offered = System.getProperty("tailrace.classes.offered");
        String missing = System.getProperty("tailrace.classes.missing");
        if (missing != null) {
            ClassArchive wanted = new ClassArchive(missing);
            wanted.loaded.toFile().deleteOnExit();
            return Optional.of(wanted);
        }
        if (offered != null && !System.getProperty("java.vm.info", "").contains("sharing")) {
            new ClassArchive(offered).archive.toFile().delete();
        }
        return Optional.empty();
    }

    /** Makes the archive, unless another command is doing so. A failure is not reported: commands do without. */
    void make() {
        try {
            if (loadedClasses().contains(SIGN_OF_AN_ANSWER)) {
                try (FileChannel record = FileChannel.open(attempt, CREATE, READ, WRITE)) {
                    if (record.tryLock() != null && !Files.exists(archive) && claimAttempt(record)) {
                        Rehearsal.run();
                        dump();
                        sweep();
                    }
                }
            }
        } catch (IOException | RuntimeException e) {
            // The command's own work is done, and its outcome stands.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The JVM is still writing the list, so its last line may be incomplete. */
    private String loadedClasses() throws IOException {
        String list = Files.readString(loaded, ISO_8859_1);
        return list.substring(0, list.lastIndexOf('\n') + 1);
    }

    /** Where no usable archive can be made, as on a full disk, not every command must pay for finding that out. */
    private boolean claimAttempt(FileChannel record) throws IOException {
        String inputs = inputs();
        String earlier = new String(Channels.newInputStream(record).readAllBytes(), UTF_8);
        if (earlier.equals(inputs) && !isOlder(attempt, BETWEEN_ATTEMPTS)) {
            return false;
        }
        record.truncate(0).write(ByteBuffer.wrap(inputs.getBytes(UTF_8)));
        return true;
    }

    private static String inputs() {
        StringBuilder inputs = new StringBuilder(System.getProperty("java.vm.version", ""));
        for (String name : classPath().split(File.pathSeparator, -1)) {
            File jar = new File(name);
            inputs.append('\n').append(jar + " " + jar.length() + " " + jar.lastModified());
        }
        return inputs.toString();
    }

    private void dump() throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home", ""), "bin", "java")
                                .toString(),
                        "-Xshare:dump",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-XX:+SuppressFatalErrorMessage",
                        "-XX:-CreateCoredumpOnCrash",
                        "-XX:SharedClassListFile=" + draftList,
                        "-XX:SharedArchiveFile=" + draft,
                        "-cp",
                        classPath())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().keySet().removeIf(name -> !name.matches("(?i)SystemRoot|LANG|LC_.*"));
        try {
            Files.writeString(draftList, loadedClasses(), ISO_8859_1);
            Process jvm = command.start();
            if (!jvm.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                jvm.destroyForcibly().waitFor();
            } else if (jvm.exitValue() == 0) {
                PrivateFiles.write(size, Long.toString(Files.size(draft)).getBytes(UTF_8));
                PrivateFiles.write(archive, Files.readAllBytes(draft));
            }
        } finally {
            Files.deleteIfExists(draftList);
            // The JVM makes it read-only, and Windows deletes such a file only this way.
            draft.toFile().delete();
        }
    }

    /** Removes what other installations and killed commands left. An archive that is still in use is made again. */
    private void sweep() throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(archive.resolveSibling("."))) {
            for (Path file : files) {
                if (isOlder(file, KEPT)) {
                    Files.delete(file);
                }
            }
        }
    }

    private static boolean isOlder(Path file, Duration age) throws IOException {
        return Files.getLastModifiedTime(file)
                .toInstant()
                .isBefore(Instant.now().minus(age));
    }

    private static String classPath() {
        return System.getProperty("java.class.path", "");
    }
}
