package dev.tailrace.broker.server.files;

import dev.tailrace.api.faults.BrokerFault;
import dev.tailrace.api.faults.Fault;
import dev.tailrace.api.faults.FaultException;
import dev.tailrace.host.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The folders that a broker serves, with all that lies below them. Nothing else leads to a file. */
public final class AllowedFolders {
    private final List<Root> roots;

    /**
     * One allowed folder.
     *
     * @param given as the operator named it, which may be through links
     * @param real where that led when the broker started
     * @param identity that of the folder which was there
     */
    private record Root(Path given, Path real, Object identity) {}

    /** Refuses, by its name, each folder that cannot be served. */
    public AllowedFolders(List<String> folders) {
        roots = folders.stream().map(AllowedFolders::root).distinct().toList();
    }

    public List<String> names() {
        return roots.stream().map(root -> root.given().toString()).toList();
    }

    /** Whether a path lies inside one of them, whatever links lead to it. It need not exist yet. */
    public boolean hold(Path path) throws IOException {
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        Path real = existing.toRealPath();
        return roots.stream().anyMatch(root -> real.startsWith(root.real()));
    }

    /** Why each of those that cannot be read now cannot. */
    public List<Fault> troubles() {
        List<Fault> troubles = new ArrayList<>();
        for (String name : names()) {
            try {
                enter(name).close();
            } catch (FaultException e) {
                troubles.add(e.fault());
            }
        }
        return troubles;
    }

    /** Opens the folder that an agent has named. */
    public Folder enter(String folder) {
        Path path = parse(folder);
        // The innermost, as a link inside one allowed folder may be allowed in its own right.
        Map.Entry<Path, Root> start = roots.stream()
                .flatMap(root -> Stream.of(Map.entry(root.given(), root), Map.entry(root.real(), root)))
                .filter(each -> path.startsWith(each.getKey()))
                .max(Comparator.comparingInt(each -> each.getKey().getNameCount()))
                .orElseThrow(() ->
                        Folder.refused(folder, "is outside the allowed folders (" + String.join(", ", names()) + ")"));
        Folder current = Folder.root(start.getValue().real(), start.getValue().identity());
        for (int i = start.getKey().getNameCount(); i < path.getNameCount(); i++) {
            try (Folder parent = current) {
                current = parent.child(path.getName(i));
            }
        }
        return current;
    }

    private static Path parse(String folder) {
        try {
            Path path = Path.of(folder);
            // Windows drops the dots and spaces at the end of a name, so more than ".." leads upwards there.
            if (!path.isAbsolute()
                    || Stream.of(folder.split("[/\\\\]")).anyMatch(part -> part.matches("\\.\\.[. ]*"))) {
                throw Folder.refused(folder, "is not a full path without \"..\"");
            }
            return path.normalize();
        } catch (InvalidPathException e) {
            throw Folder.refused(folder, "is not a path on this host");
        }
    }

    private static Root root(String folder) {
        if (folder.contains("\"")) {
            throw BrokerFault.BROKER_SETTING_INVALID.exception(
                    "The folder " + folder + " in --allow-paths has a stray quote in it.",
                    "On Windows a backslash before a closing quote makes the quote part of the path. Leave that backslash out.");
        }
        try {
            Path given = Path.of(folder).toAbsolutePath().normalize();
            if (folder.isBlank() || !Files.isDirectory(given)) {
                throw invalid(folder, "it is missing, or is no folder");
            }
            Path real = given.toRealPath();
            try (DirectoryStream<Path> readable = Files.newDirectoryStream(real)) {
                return new Root(given, real, Folder.identity(real));
            }
        } catch (InvalidPathException e) {
            throw invalid(folder, "it is not a path on this host");
        } catch (IOException e) {
            throw invalid(folder, PrivateFiles.reason(e));
        }
    }

    private static FaultException invalid(String folder, String reason) {
        return BrokerFault.BROKER_SETTING_INVALID.exception(
                "The folder \"" + folder + "\" in --allow-paths cannot be served: " + reason + ".",
                "Check the spelling, and that the broker's account may read it.");
    }
}
