package dev.tailrace.spi.source;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a source is to be read.
 *
 * @param mode one of the descriptor's source modes
 * @param logFiles present for a mode that reads through a broker; it connects on first use, and the source closes it
 * @param logPath the log's folder as the broker sees it, where the user has set one; otherwise the server says
 * @param agent the name of the agent that reads the pipeline's source; empty when the source is only being looked at
 * @param scratch a folder for files that last no longer than a stream; it may have to be created
 */
public record SourceSettings(
        String mode, @Nullable LogFiles logFiles, @Nullable String logPath, String agent, Path scratch) {
    public SourceSettings(String mode, @Nullable LogFiles logFiles, @Nullable String logPath) {
        this(mode, logFiles, logPath, "", Path.of(System.getProperty("java.io.tmpdir", ".")));
    }

    public static SourceSettings of(String mode) {
        return new SourceSettings(mode, null, null);
    }
}
