package dev.tailrace.sqlserver.pages;

import dev.tailrace.sqlserver.log.LogRecord;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** Pages as they were stored at some time, which may be before, within or after the log that is read. */
public interface PageImages {
    /** By {@link LogRecord#page}. */
    Optional<PageImage> find(long id);

    /** The pages that some allocation units use. */
    LongStream inUse(Set<Long> units);
}
