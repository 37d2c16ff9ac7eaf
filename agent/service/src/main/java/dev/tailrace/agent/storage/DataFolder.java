package dev.tailrace.agent.storage;

import dev.tailrace.client.enrolment.Member;
import dev.tailrace.client.enrolment.MemberFolder;
import dev.tailrace.client.enrolment.StoredFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What an agent keeps in its data folder, which is held against every other process until it is closed. */
public final class DataFolder implements AutoCloseable {
    private static final String KEY = "storage.key";
    private static final String ASSIGNMENTS = "assignments";
    private static final String SECRETS = "secrets";
    private static final String RAW_LOGS = "raw-log";
    private static final String PIPELINES = "pipelines";
    private static final String RELAYS = "relays";
    private static final String SETTINGS = "settings";

    private final MemberFolder folder;

    public DataFolder(MemberFolder folder) {
        this.folder = folder;
    }

    /** Opens a folder, making it if need be. */
    public static DataFolder open(Path path) {
        return new DataFolder(MemberFolder.open(
                Member.AGENT,
                path,
                List.of(SECRETS, PIPELINES, RELAYS),
                Set.of(KEY, ASSIGNMENTS, RAW_LOGS, SETTINGS)::contains));
    }

    /** The part that holds its identity. */
    public MemberFolder member() {
        return folder;
    }

    public Path secrets() {
        return folder.root().resolve(SECRETS);
    }

    /** The engine's folder. */
    public Path pipelines() {
        return folder.root().resolve(PIPELINES);
    }

    /** What it captures for other agents. */
    public Path relays() {
        return folder.root().resolve(RELAYS);
    }

    /** The options that it remembers. */
    public StoredFile settings() {
        return folder.file(SETTINGS);
    }

    public Path rawLogs() {
        return folder.root().resolve(RAW_LOGS);
    }

    public StoredFile assignments() {
        return folder.file(ASSIGNMENTS);
    }

    public StorageKey key() {
        return StorageKey.loadOrCreate(folder.file(KEY));
    }

    @Override
    public void close() {
        folder.close();
    }
}
