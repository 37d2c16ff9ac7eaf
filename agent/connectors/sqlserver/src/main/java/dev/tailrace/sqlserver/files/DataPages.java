package dev.tailrace.sqlserver.files;

import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.pages.PageImages;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;

/** The pages in data files and backups. Where several have a page, the latest counts. */
final class DataPages implements PageImages {
    /** Each allocation page has a byte for so many pages, from its own offset 100. */
    private static final int PAGES_PER_MAP = 8088;

    private static final int IN_USE = 0x40;

    /** Pages with consecutive numbers that lie side by side. */
    private record Run(StoredFile file, long offset, long first, long count) {}

    /** For each file, its runs by their first pages. */
    private final List<NavigableMap<Long, Run>> files = new ArrayList<>();

    static boolean isDataFile(StoredFile file) {
        return file.size() >= 2L * PageImage.BYTES && new PageImage(file.read(0, PageImage.BYTES)).isFileHeader();
    }

    void addDataFile(StoredFile file) {
        long first = new PageImage(file.read(0, PageImage.BYTES)).id();
        files.add(new TreeMap<>(Map.of(first, new Run(file, 0, first, file.size() / PageImage.BYTES))));
    }

    void addBackup(StoredFile file, List<Backup.Extent> extents) {
        NavigableMap<Long, Run> runs = new TreeMap<>();
        for (Backup.Extent extent : extents) {
            Run run = null;
            for (long at = extent.offset(); at + PageImage.BYTES <= extent.end(); at += PageImage.BYTES) {
                long id = new PageImage(file.read(at, PageImage.HEADER_BYTES)).id();
                run = run != null && run.first() + run.count() == id
                        ? new Run(file, run.offset(), run.first(), run.count() + 1)
                        : new Run(file, at, id, 1);
                runs.merge(run.first(), run, BinaryOperator.maxBy(Comparator.comparingLong(Run::count)));
            }
        }
        files.add(runs);
    }

    @Override
    public Optional<PageImage> find(long id) {
        return files.stream()
                .map(runs -> runs.floorEntry(id))
                .filter(Objects::nonNull)
                .map(Map.Entry::getValue)
                .filter(run -> id < run.first() + run.count())
                .map(run -> read(run, id, PageImage.BYTES))
                .filter(page -> page.id() == id)
                .max(Comparator.comparing(PageImage::lsn));
    }

    @Override
    public LongStream inUse(Set<Long> units) {
        return files.stream()
                .flatMap(runs -> runs.values().stream())
                .flatMapToLong(run -> LongStream.range(run.first(), run.first() + run.count())
                        .filter(id -> units.contains(
                                read(run, id, PageImage.HEADER_BYTES).unit())))
                .distinct()
                .filter(this::isInUse);
    }

    private boolean isInUse(long id) {
        int index = (int) ((id & 0xffffffffL) % PAGES_PER_MAP);
        long map = id - index;
        // The first page of a file is its header, so the first map comes after that.
        return find((int) map == 0 ? map + 1 : map)
                .map(page -> (page.bytes().u8(100 + index) & IN_USE) != 0)
                .orElse(false);
    }

    private static PageImage read(Run run, long id, int bytes) {
        return new PageImage(run.file().read(run.offset() + (id - run.first()) * PageImage.BYTES, bytes));
    }
}
