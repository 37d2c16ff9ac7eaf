package dev.tailrace.engine.spool;

import dev.tailrace.spi.changes.Position;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a spool knows of one of its files, which is made for its first frame. Segments begin and end between transactions. */
final class Segment {
    private static final Pattern FILE_NAME = Pattern.compile("([0-9]{12})\\.spool");

    final long number;
    final Position start;

    /** How many bytes the files before it had, in this opening of the spool. It is set before any reader has the segment. */
    long base;

    /** How much of the file is durable; 0 until that includes a frame. */
    volatile long length;

    /** Set once the length is final. */
    volatile @Nullable Segment next;

    Segment(long number, Position start, long length) {
        this.number = number;
        this.start = start;
        this.length = length;
    }

    static String fileName(long number) {
        return String.format(Locale.ROOT, "%012d.spool", number);
    }

    /** Ascending. */
    static List<Long> numbersIn(SpoolSettings settings) throws IOException {
        return settings.disk().list(settings.folder()).stream()
                .map(FILE_NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> Long.parseLong(name.group(1)))
                .toList();
    }
}
