/** The version window, and downloads. */
@NullMarked
package dev.tailrace.cli.releases;

import org.jspecify.annotations.NullMarked;
