/** Installers to save, and the version window. */
@NullMarked
package dev.tailrace.console.releases;

import org.jspecify.annotations.NullMarked;
