package dev.tailrace.engine.simulation.disk;

import dev.tailrace.engine.simulation.time.Hazard;
import dev.tailrace.engine.simulation.time.Timeline;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The names on a volume as its users see them, and as the platter has them. */
final class Folders {
    /**
     * A creation, a renaming or a deletion that is not durable yet.
     *
     * @param syncedBy the folder whose sync makes it so
     */
    private record Change(Path syncedBy, Path from, Path to, Inode file) {
        void applyTo(Map<Path, Inode> names) {
            if (from != null) {
                names.remove(from);
            }
            if (to != null) {
                names.put(to, file);
            }
        }

        Hazard loss() {
            if (from == null) {
                return Hazard.CREATION_LOST;
            }
            return to == null ? Hazard.DELETION_LOST : Hazard.RENAME_LOST;
        }
    }

    private final Map<Path, Inode> files = new TreeMap<>();
    private final Map<Path, Inode> durable = new TreeMap<>();
    private final Set<Path> folders = new TreeSet<>();
    private final List<Change> unsynced = new ArrayList<>();

    Map<Path, Inode> files() {
        return Collections.unmodifiableMap(files);
    }

    /** The files that a loss of power cannot take away. */
    Map<Path, Inode> certain() {
        Map<Path, Inode> certain = new TreeMap<>(durable);
        unsynced.stream().map(Change::from).filter(Objects::nonNull).forEach(certain::remove);
        return certain;
    }

    Inode open(Path file) throws NoSuchFileException {
        Inode found = files.get(file);
        if (found == null) {
            throw new NoSuchFileException(file.toString());
        }
        return found;
    }

    Inode create(Path file) {
        createFolder(file.getParent());
        if (!files.containsKey(file)) {
            change(new Change(file.getParent(), null, file, new Inode()));
        }
        Inode created = files.get(file);
        created.truncate(0);
        return created;
    }

    void rename(Path from, Path to) throws NoSuchFileException {
        change(new Change(to.getParent(), from, to, open(from)));
    }

    /** The file at a path, or all below it. */
    List<Path> under(Path path) {
        return files.keySet().stream().filter(file -> file.startsWith(path)).toList();
    }

    /** Deletes one file, in the course of deleting {@code root}. */
    void unlink(Path file, Path root) {
        change(new Change(root.getParent(), file, null, files.get(file)));
    }

    void removeFolders(Path root) {
        folders.removeIf(folder -> folder.startsWith(root));
    }

    /** Takes a file away at once and for good, as someone other than the agent might. */
    void erase(Path file) {
        files.remove(file);
        durable.remove(file);
        unsynced.removeIf(change -> file.equals(change.to()));
    }

    List<String> list(Path folder) {
        return Stream.concat(files.keySet().stream(), folders.stream())
                .filter(path -> folder.equals(path.getParent()))
                .map(path -> path.getFileName().toString())
                .sorted()
                .toList();
    }

    void sync(Path folder) throws NoSuchFileException {
        if (!folders.contains(folder)) {
            throw new NoSuchFileException(folder.toString());
        }
        settle(folder);
    }

    void losePower(Timeline timeline) {
        for (Change change : unsynced) {
            if (timeline.oneIn(2)) {
                change.applyTo(durable);
            } else {
                timeline.met(change.loss());
            }
        }
        unsynced.clear();
        files.clear();
        files.putAll(durable);
        files.forEach((path, file) -> {
            createFolder(path.getParent());
            file.losePower(timeline);
        });
    }

    /** As on the real disk, a new folder is synced into its parent. */
    private void createFolder(Path folder) {
        if (folder != null && folders.add(folder)) {
            createFolder(folder.getParent());
            settle(folder.getParent());
        }
    }

    private void settle(Path folder) {
        for (Change change : List.copyOf(unsynced)) {
            if (change.syncedBy().equals(folder)) {
                change.applyTo(durable);
                unsynced.remove(change);
                // What happened inside a folder that is now gone for good cannot come back.
                if (change.to() == null && !change.from().getParent().equals(folder)) {
                    unsynced.removeIf(
                            inner -> inner.syncedBy().equals(change.from().getParent()));
                    durable.keySet()
                            .removeIf(file -> file.startsWith(change.from().getParent()));
                }
            }
        }
    }

    private void change(Change change) {
        change.applyTo(files);
        unsynced.add(change);
    }
}
