package dev.tailrace.installers.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What every step of the build works with.
 *
 * @param target Maven's folder, with the distribution and what the profile {@code installers} has put beside it
 */
record Workshop(Path target, String version) {
    Path distribution() {
        return target.resolve("tailrace");
    }

    Path out(String name) {
        return target.resolve("installers").resolve(name);
    }

    Path scratch(String name) {
        return target.resolve("staging").resolve(name);
    }

    /** Both dpkg and rpm sort what follows a tilde before the release itself. */
    String packageVersion() {
        return version.replace('-', '~');
    }

    /** A resource of this package, with each {@code @NAME@} filled in. */
    static String template(String name, Map<String, String> values) throws IOException {
        try (InputStream in = requireNonNull(Workshop.class.getResourceAsStream(name), name)) {
            return Pattern.compile("@([A-Z_]+)@")
                    .matcher(new String(in.readAllBytes(), UTF_8))
                    .replaceAll(found ->
                            Matcher.quoteReplacement(requireNonNull(values.get(found.group(1)), found.group())));
        }
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        return Files.writeString(file, text);
    }

    /** Copies a file or a folder. Links stay links. */
    static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(requireNonNull(to.getParent()));
        for (Path path : tree(from)) {
            Files.copy(
                    path,
                    to.resolve(from.relativize(path)),
                    LinkOption.NOFOLLOW_LINKS,
                    StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    /** Whatever the umask of whoever builds. */
    static void openToAll(Path folder) throws IOException {
        for (Path path : tree(folder)) {
            if (!Files.isSymbolicLink(path)) {
                Files.setPosixFilePermissions(
                        path, PosixFilePermissions.fromString(Files.isExecutable(path) ? "rwxr-xr-x" : "rw-r--r--"));
            }
        }
    }

    /** A folder and all in it, each folder before its content. */
    static List<Path> tree(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.sorted().toList();
        }
    }

    static void run(Object... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command[0] + " failed:\n" + output.strip());
        }
    }
}
