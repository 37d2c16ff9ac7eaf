package dev.tailrace.api.releases;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of the bundle that was last imported.
 *
 * @param version absent until one has been
 */
public record DownloadList(@Nullable String version, List<Download> downloads) {}
