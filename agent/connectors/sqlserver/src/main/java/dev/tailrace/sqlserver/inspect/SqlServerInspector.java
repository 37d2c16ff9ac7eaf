package dev.tailrace.sqlserver.inspect;

import dev.tailrace.connectors.jdbc.Spill;
import dev.tailrace.spi.changes.ChangeSink;
import dev.tailrace.spi.source.LogInspector;
import dev.tailrace.sqlserver.catalog.Catalog;
import dev.tailrace.sqlserver.catalog.SystemTable;
import dev.tailrace.sqlserver.files.Dossier;
import dev.tailrace.sqlserver.pages.Pages;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Reads the log twice: backwards, to take the stored pages to where it begins, and then forwards. */
public final class SqlServerInspector implements LogInspector {
    @Override
    public List<String> engines() {
        return List.of("sqlserver");
    }

    /** The list of blocks, the pages and the open transactions may each take as much memory as the largest row could. */
    @Override
    public void read(
            List<Path> files, int maxRowBytes, ChangeSink sink, Consumer<String> position, Consumer<String> remarks) {
        try (Dossier dossier = Dossier.open(files, maxRowBytes);
                Spill spill = new Spill(Path.of(System.getProperty("java.io.tmpdir", ".")), maxRowBytes)) {
            Catalog asStored = null;
            if (dossier.arePagesApart()) {
                remarks.accept(
                        "The data file or full backup is not from the time that the log covers. If a table was altered in between, it is shown with the wrong columns.");
                asStored = new Catalog(new Pages(dossier.pages(), SystemTable.units(), maxRowBytes), null);
            }
            Pages pages = new Pages(dossier.pages(), SystemTable.units(), maxRowBytes);
            dossier.backwards(pages::undo);
            dossier.forwards(new Replay(pages, new Catalog(pages, asStored), spill, sink, position, remarks));
        }
    }
}
