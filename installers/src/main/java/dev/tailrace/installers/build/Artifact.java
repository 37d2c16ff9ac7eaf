package dev.tailrace.installers.build;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file for the bundle's top. One for no single component, or no platform, has none. */
record Artifact(
        Path file, @Nullable Component component, @Nullable Platform platform) {}
