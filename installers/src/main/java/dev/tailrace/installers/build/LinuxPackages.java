package dev.tailrace.installers.build;

import static java.util.stream.Collectors.joining;

import dev.tailrace.host.Server;
import dev.tailrace.host.services.SystemdUnit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A component's .deb and .rpm, which hold the same files and run the same scripts. */
final class LinuxPackages {
    private final Workshop workshop;
    private final Component component;
    private final Path root;
    private final Map<String, String> values = new HashMap<>();

    LinuxPackages(Workshop workshop, Component component, Path image) throws IOException {
        this.workshop = workshop;
        this.component = component;
        root = workshop.scratch("root/" + component.noun());
        values.putAll(Map.of(
                "PACKAGE",
                component.packageName(),
                "NOUN",
                component.noun(),
                "VERSION",
                workshop.packageVersion(),
                "SUMMARY",
                component.summary()));

        String home = "/opt/tailrace/" + component.noun();
        Workshop.copy(image, root.resolve(home.substring(1)));
        for (String program : component.programs()) {
            Files.createSymbolicLink(
                    Files.createDirectories(root.resolve("usr/bin")).resolve(program), Path.of(home, "bin", program));
        }
        Optional<Server> server = component.server();
        if (server.isPresent()) {
            SystemdUnit unit = SystemdUnit.standard(server.get());
            Workshop.write(root.resolve("usr/lib/systemd/system/" + unit.fileName()), unit.text());
        } else {
            Workshop.write(
                    root.resolve("usr/share/applications/tailrace-console.desktop"),
                    Workshop.template("console.desktop", values));
            Icon.writePng(Files.createDirectories(root.resolve("usr/share/icons/hicolor/256x256/apps"))
                    .resolve("tailrace.png"));
        }
        Workshop.openToAll(root);
    }

    /** It comes before {@link #deb}, which adds its own folder to the files. */
    Artifact rpm() throws IOException, InterruptedException {
        String architecture = Platform.LINUX.arm() ? "aarch64" : "x86_64";
        Path work = workshop.scratch("rpm/" + component.noun());
        values.put("ROOT", root.toString());
        values.put(
                "FILES",
                Workshop.tree(root.resolve("usr")).stream()
                        .filter(path -> !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                        .map(path -> "/" + root.relativize(path))
                        .collect(joining("\n")));
        values.put(
                "NEEDS",
                component.server().isPresent()
                        ? "Requires(post): shadow-utils"
                        : "Recommends: gtk3, libXtst, libXxf86vm, dejavu-sans-fonts");
        values.put(
                "SCRIPTS",
                component.server().isEmpty()
                        ? ""
                        : "%post\n" + script("installed.sh") + "\n%preun\n[ \"$1\" = 0 ] || exit 0\n"
                                + script("removing.sh"));
        Path spec = Workshop.write(work.resolve("package.spec"), Workshop.template("package.spec", values));
        Path file = workshop.out(component.packageName() + "-" + workshop.version() + "." + architecture + ".rpm");
        Workshop.run(
                "rpmbuild",
                "-bb",
                "--target",
                architecture,
                "--define",
                "_topdir " + work,
                "--define",
                "_rpmdir " + file.getParent(),
                "--define",
                "_rpmfilename " + file.getFileName(),
                spec);
        return new Artifact(file, component, Platform.LINUX);
    }

    Artifact deb() throws IOException, InterruptedException {
        String architecture = Platform.LINUX.arm() ? "arm64" : "amd64";
        values.put("ARCHITECTURE", architecture);
        values.put(
                "KIBIBYTES",
                String.valueOf(Workshop.tree(root).stream()
                                .mapToLong(path -> path.toFile().length())
                                .sum()
                        >> 10));
        // The command line works without any of the console's libraries.
        values.put(
                "NEEDS",
                component.server().isPresent()
                        ? ", passwd"
                        : "\nRecommends: libgtk-3-0 | libgtk-3-0t64, libxtst6, libxxf86vm1, libgl1, fonts-dejavu-core");
        Path control = root.resolve("DEBIAN");
        Workshop.write(control.resolve("control"), Workshop.template("control", values));
        if (component.server().isPresent()) {
            Map<String, String> scripts = Map.of(
                    "postinst", "[ \"$1\" = configure ] || exit 0\n" + script("installed.sh"),
                    "prerm", "[ \"$1\" = remove ] || exit 0\n" + script("removing.sh"),
                    "postrm", "[ \"$1\" = purge ] || exit 0\n" + script("purged.sh"));
            for (Map.Entry<String, String> script : scripts.entrySet()) {
                Path file = Workshop.write(control.resolve(script.getKey()), "#!/bin/sh\nset -e\n" + script.getValue());
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
        Workshop.openToAll(control);
        Path file = workshop.out(component.packageName() + "_" + workshop.version() + "_" + architecture + ".deb");
        Workshop.run("dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", root, file);
        return new Artifact(file, component, Platform.LINUX);
    }

    private String script(String name) throws IOException {
        return Workshop.template(name, values);
    }
}
