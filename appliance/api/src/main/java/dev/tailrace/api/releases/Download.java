package dev.tailrace.api.releases;

import org.jspecify.annotations.Nullable;

/**
 * An installer, or another file of a bundle.
 *
 * @param component appliance, agent, broker or console; absent for a file that has them all, or none
 * @param platform such as linux-x64 or windows-x64; absent for a file that is no installer
 * @param sha256 in lower-case hex
 */
public record Download(
        String name, @Nullable String component, @Nullable String platform, long bytes, String sha256) {
    /** Whether it can put that component on a machine. */
    public boolean installs(String wanted) {
        return platform != null && (component == null || component.equals(wanted));
    }
}
