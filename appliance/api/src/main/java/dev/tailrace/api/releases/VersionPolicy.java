package dev.tailrace.api.releases;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an admin has said of the window.
 *
 * @param oldest without it, the window reaches two lines back within the appliance's major version
 */
public record VersionPolicy(@Nullable String oldest, List<String> blocked) {}
