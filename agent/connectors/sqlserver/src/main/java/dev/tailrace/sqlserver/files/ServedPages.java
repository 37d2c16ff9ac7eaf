package dev.tailrace.sqlserver.files;

import dev.tailrace.api.faults.ConnectionFault;
import dev.tailrace.connectors.jdbc.KeptSession;
import dev.tailrace.spi.source.SourceSettings;
import dev.tailrace.sqlserver.connection.Session;
import dev.tailrace.sqlserver.database.DatabaseFiles;
import dev.tailrace.sqlserver.log.MalformedException;
import dev.tailrace.sqlserver.log.Span;
import dev.tailrace.sqlserver.pages.PageImage;
import dev.tailrace.sqlserver.pages.PageSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Pages as the data files have them, which may be as old as the last checkpoint. */
public final class ServedPages implements PageSource {
    private static final int TRIES = 5;

    private final KeptSession<Session> session;
    private final SourceSettings settings;
    private final Map<Integer, ServedFile> files = new HashMap<>();

    public ServedPages(KeptSession<Session> session, SourceSettings settings) {
        this.session = session;
        this.settings = settings;
    }

    /** One that is being written fails its checksum or, with none, differs between two readings. */
    @Override
    public Optional<PageImage> find(long id) {
        ServedFile file = files.computeIfAbsent((int) (id >>> Integer.SIZE), this::open);
        Span earlier = Span.EMPTY;
        try {
            for (int attempt = 0; attempt < TRIES; attempt++) {
                file.forget();
                PageImage page =
                        new PageImage(file.read(Integer.toUnsignedLong((int) id) * PageImage.BYTES, PageImage.BYTES));
                if (page.passesChecksum()
                        || (!page.hasChecksum() && page.bytes().equals(earlier))) {
                    return Optional.of(page).filter(found -> found.id() == id);
                }
                earlier = page.bytes();
            }
        } catch (MalformedException e) {
            // The file has been shrunk since.
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        files.values().forEach(ServedFile::close);
    }

    private ServedFile open(int fileId) {
        return session.with("finding a data file", asked -> {
            String path = DatabaseFiles.ofRows(asked).get(fileId);
            if (path == null) {
                throw ConnectionFault.LOG_FILES_UNREADABLE.exception(
                        "The database no longer has data file " + fileId + ".", "Reload the pipeline.");
            }
            return new ServedFiles(asked, settings).servedUnlessHeld(path).orElseThrow(() -> ServedFiles.held(path));
        });
    }
}
