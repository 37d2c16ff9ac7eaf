/** A pipeline's tables: choosing, preparing, adding, resyncing and removing them, and how each stands. */
@NullMarked
package dev.tailrace.console.tables;

import org.jspecify.annotations.NullMarked;
