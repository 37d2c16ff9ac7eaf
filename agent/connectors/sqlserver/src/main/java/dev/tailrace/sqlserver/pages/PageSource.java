package dev.tailrace.sqlserver.pages;

import java.util.Optional;

/** A live database's pages, each as it was at some time before or after the record that is being read. */
public interface PageSource extends AutoCloseable {
    /** By {@link LogRecord#page}. */
    Optional<PageImage> find(long id);

    @Override
    void close();
}
