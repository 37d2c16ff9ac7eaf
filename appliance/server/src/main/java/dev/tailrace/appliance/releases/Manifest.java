package dev.tailrace.appliance.releases;

import dev.tailrace.api.releases.Download;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a bundle holds. It is the bundle's first entry, and its Ed25519 signature the second.
 *
 * @param files in the order of the entries that follow
 */
public record Manifest(int format, String version, List<Entry> files) {
    public static final int FORMAT = 1;
    public static final String NAME = "manifest.json";
    public static final String SIGNATURE = "manifest.sig";

    /** Plain names, none of which begins or ends with a dot: nothing that could lead out of a folder on any system. */
    private static final Pattern PATH = Pattern.compile("(?!.*\\.(/|$))\\w[\\w.+~-]{0,127}(/\\w[\\w.+~-]{0,127}){0,7}");

    /** The members are those of a {@link Download}, but that {@code path} may have folders. */
    public record Entry(
            String path,
            @Nullable String component,
            @Nullable String platform,
            long bytes,
            String sha256) {
        boolean staysInside() {
            return PATH.matcher(path).matches();
        }

        /** Those at the top are served. */
        boolean isServed() {
            return !path.contains("/");
        }
    }
}
