package dev.tailrace.sqlserver.database;

import java.util.Locale;

/** The ways to read a source. */
public enum CaptureMode {
    CDC("Native CDC"),
    DIRECTLOG("DirectLog"),
    RECONSTRUCTION("Reconstruction"),
    POLLING("Polling");

    private final String title;

    CaptureMode(String title) {
        this.title = title;
    }

    public static CaptureMode of(String key) {
        return valueOf(key.toUpperCase(Locale.ROOT));
    }

    /** As a pipeline file has it. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean decodesLog() {
        return this != CDC;
    }

    public boolean readsFiles() {
        return this == DIRECTLOG || this == RECONSTRUCTION;
    }

    /** Whether it needs its tables enabled for change data capture, which has the server log their whole rows. */
    public boolean needsMarks() {
        return this == CDC || this == DIRECTLOG;
    }

    @Override
    public String toString() {
        return title;
    }
}
